// Writes whose source shares memory with their target, and changes of metadata in place.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteOverlap(Builder& b) {
  Snippet s(b);
  s.WriteOneOf({
      "$x[1:] = $x[:-1].clone()",
      "$x[..., :-1] += $x[..., 1:].clone()",
      "$x.copy_($x.flip(0))",
      "$x.copy_($x.roll(1, -1))",
      "$x[0], $x[-1] = $x[-1].clone(), $x[0].clone()",
      "$x.add_($x.sum(0, keepdim=True))",
      "$x.mul_($x)",
      R"py($x.`contiguous();to($x.dtype);view_as($x);detach()`.unsqueeze_(0).squeeze_(0).add_(1))py",
      R"py(@r = $x.clone().`unsqueeze_(0);transpose_(0, -1);resize_(2);set_($y.detach().clone());
            requires_grad_(False)`)py",
      "@r = $x.detach().contiguous().view(torch.`uint8;int8`).sum()",
  });
  b.Observe(s["x"]);
  return true;
}

const Registration kOverlapConstruct({.weight = 5, .traits = kWrites, .statement = WriteOverlap});

}  // namespace
}  // namespace branchsmith::generators
