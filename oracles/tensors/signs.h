// Where correct kernels may give a zero or a NaN either sign.
#pragma once

#include "oracles/tensors/operation.h"

namespace branchsmith::oracles {

// Whether exact operands can give such a result.
bool MayLeaveSignOpen(const Operation& call);

// Lists the other sign as a choice for those elements, and for no others.
void OpenSigns(const Operation& call, Bound& result);

}  // namespace branchsmith::oracles
