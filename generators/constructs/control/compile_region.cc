// A `nested_compile_region`, which is traced once and reused wherever it is called again.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteCompileRegion(Builder& b) {
  // Some versions of torch hand the region to the backend as an operator, invoke_subgraph.
  if (!b.policy().support.operators.empty()) return false;
  Snippet s(b);
  s.Declare("gain", Home::kGlobal, "2");
  s.Offer("rebound_attribute", "@gain = 3");
  s.Define("region", "region", R"py(
@torch.compiler.nested_compile_region
def $self(v, k=1):
    return `v.relu() * k;(v - k).abs() + $gain;torch.where(v > k, v, v * $gain)`)py");
  s.Write("@x = $region(`$x;$y, 2;$x, $int`)");
  b.Statements({0, 1});
  return s.Write("@x = $region($x`;, 2;, k=$int`)");
}

const Registration kCompileRegionConstruct({.weight = 5, .statement = WriteCompileRegion});

}  // namespace
}  // namespace branchsmith::generators
