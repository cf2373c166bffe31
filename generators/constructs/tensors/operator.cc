// Any operator of the table, as a function, a method or a symbol.
#include "generators/operators/apply.h"

namespace branchsmith::generators {
namespace {

bool WriteOperator(Builder& b) { return ApplyDrawn(b, kFunctional).has_value(); }

const Registration kOperatorConstruct({.name = "operator",
                                       .family = "tensors",
                                       .weight = 110,
                                       .traits = kIsPure,
                                       .statement = WriteOperator});

}  // namespace
}  // namespace branchsmith::generators
