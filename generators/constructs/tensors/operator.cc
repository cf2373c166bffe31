// Any operator of the table, as a function, a method or a symbol.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteOperator(Builder& b) { return ApplyRandom(b, kFunctional).has_value(); }

const Registration kOperatorConstruct({.weight = 110,
                                       .traits = kFitsDense | kIsPure,
                                       .statement = WriteOperator});

}  // namespace
}  // namespace branchsmith::generators
