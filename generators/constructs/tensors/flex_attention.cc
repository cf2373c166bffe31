// Attention with a score function, which is traced as a subgraph.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteFlexAttention(Builder& b) {
  if (!b.policy().support.operators.empty()) return false;
  Snippet s(b);
  s.With("heads", *NewTensor(b, Type::Tensor(Dtype::kFloat32, {1, 1, 4, 16}), Flavour::kPlain));
  s.Write("from torch.nn.attention.flex_attention import flex_attention as @_attend");
  return s.Write(
      "@r = $_attend(*[$heads.detach() * k for k in (1, 0.5, 2)], score_mod=lambda v, a, b, i, k: "
      "`v + i - k;torch.where(i >= k, v, -9.0);v * 2`)");
}

const Registration kFlexAttentionConstruct({.weight = 1, .statement = WriteFlexAttention});

}  // namespace
}  // namespace branchsmith::generators
