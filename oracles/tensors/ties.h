// Which other indices an operator that selects by rank could have given.
#pragma once

#include "oracles/tensors/operation.h"

namespace branchsmith::oracles {

// Whether torch's documentation lets the operator choose any of several equal elements.
bool LeavesTiesOpen(const Operation& call);

// Gives the result that holds indices a choice for every element that is tied with the chosen one,
// or that the bound of `input` lets overtake it.
void OpenTies(const Operation& call, const Bound& input, Bounds& results);

}  // namespace branchsmith::oracles
