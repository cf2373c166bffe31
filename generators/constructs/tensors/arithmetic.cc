// Plain arithmetic, which fills whatever the other constructs leave open.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteArithmetic(Builder& b) {
  return ApplyDrawn(b, kFunctional, 'c') ||
         (!b.policy().support.operators.empty() && ApplyDrawn(b, kFunctional));
}

const Registration kArithmeticConstruct({.weight = 14,
                                         .traits = kIsPure | kIsPredictable | kIsBasic,
                                         .statement = WriteArithmetic});

}  // namespace
}  // namespace branchsmith::generators
