// An operator that writes to `out=`.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteOutArgument(Builder& b) { return ApplyRandom(b, kOut).has_value(); }

const Registration kOutArgumentConstruct({.weight = 6,
                                          .traits = kFitsDense | kWrites,
                                          .statement = WriteOutArgument});

}  // namespace
}  // namespace branchsmith::generators
