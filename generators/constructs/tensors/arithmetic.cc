// Plain arithmetic, the filler that every program may use between its other constructs.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteArithmetic(Builder& b) {
  return ApplyRandom(b, kFunctional, kArithmetic) ||
         (!b.policy().support.operators.empty() && ApplyRandom(b, kFunctional));
}

const Registration kArithmeticConstruct({.weight = 14,
                                         .traits = kIsPure | kIsPredictable | kIsBasic,
                                         .statement = WriteArithmetic});

}  // namespace
}  // namespace branchsmith::generators
