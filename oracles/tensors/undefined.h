// Where torch's documentation leaves an operator's result open, and what else it may be: duplicate
// indices in a write, writes to overlapping memory, casts of floats that no integer can hold, and
// the sign of a NaN, or whether a statistic of infinite values is one.
#pragma once

#include "oracles/tensors/operation.h"

namespace branchsmith::oracles {

// Whether its results are memory that nothing has written yet.
bool LeavesUninitialised(const Operation& call);

// Fills fresh memory with a value that it is unlikely to have had.
void FillWithMark(const at::Tensor& fresh);
// The same, and gives the bound of such memory.
Bound MarkUninitialised(const at::Tensor& fresh);
// Closes the elements that have lost the mark without any operator, as when a kernel of the
// script's own fills them.
Bound WithUnseenWrites(Bound bound, const at::Tensor& real);

bool MayBeUndefined(const Operation& call);

// Widens the bounds of the elements that are not defined, and of no others.
void OpenUndefined(const Operation& call, Bounds& results);

// Where one formula for a statistic or a weighted sum carries an infinite operand through, another
// subtracts it from itself or gives it a weight of zero. So its infinite results may be NaN, and
// its NaNs infinite. A variance that overflows may be NaN too.
void OpenNonFinite(const Operation& call, Bounds& results);

// A fused kernel may give a number where its formula gives NaN, and what follows starts from that.
void ListDroppedNan(const at::Tensor& real, Bound& result);

}  // namespace branchsmith::oracles
