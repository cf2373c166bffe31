// An operator that writes to `out=`.
#include "generators/operators/apply.h"

namespace branchsmith::generators {
namespace {

bool WriteOutArgument(Builder& b) { return ApplyDrawn(b, "o").has_value(); }

const Registration kOutArgumentConstruct({.name = "out_argument",
                                          .family = "tensors",
                                          .weight = 6,
                                          .traits = kWrites,
                                          .statement = WriteOutArgument});

}  // namespace
}  // namespace branchsmith::generators
