// NaN, infinities, negative zero and magnitudes near the limits.
#include "generators/build/builder.h"

namespace branchsmith::generators {
namespace {

bool SetUpSpecialValues(Builder& b) {
  b.palette().flavours.insert(b.palette().flavours.end(), 2, Flavour::kSpecial);
  return true;
}

const Registration kSpecialValuesConstruct(
    {.name = "special_values", .family = "tensors", .weight = 12, .set_up = SetUpSpecialValues});

}  // namespace
}  // namespace branchsmith::generators
