// With these switches `.item()` and `nonzero` stay in the graph, as unbacked symbols.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool SetUpCapturedScalars(Builder& b) {
  b.program().contexts.emplace_back(
      "torch._dynamo.config.patch(capture_scalar_outputs=True, "
      "capture_dynamic_output_shape_ops=True)");
  return true;
}

const Registration kCapturedScalarsConstruct({.weight = 6, .set_up = SetUpCapturedScalars});

}  // namespace
}  // namespace branchsmith::generators
