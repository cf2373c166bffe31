// NaN, infinities, negative zero and magnitudes near the limits.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool SetUpSpecialValues(Builder& b) {
  b.palette().flavours.insert(b.palette().flavours.end(), 2, Flavour::kSpecial);
  return true;
}

const Registration kSpecialValuesConstruct({.weight = 12, .set_up = SetUpSpecialValues});

}  // namespace
}  // namespace branchsmith::generators
