// Elements that may be NaN or infinite, and may also be something else. No radius covers both, and
// an infinite one would let any wrong number pass. So these choices are followed by themselves.
#pragma once

#include <vector>

#include "oracles/tensors/operation.h"

namespace branchsmith::oracles {

struct NonFiniteChoice {
  std::size_t operand = 0;
  double value = 0;
  at::Tensor is_possible;  // for each element of that operand
};

using NonFiniteChoices = std::vector<NonFiniteChoice>;

// Leaves each element with its finite choices, or with one value if it has none.
NonFiniteChoices SetAsideNonFinite(Bounds& inputs);

// Adds what `call` gives for the choices that were set aside. Where that is another finite number,
// as when a softmax meets -inf, the element has no bound.
void FollowNonFinite(const Operation& call, const Bounds& inputs, const NonFiniteChoices& choices,
                     Bounds& results);

// Folds the finite choices into the radius, and puts that around another center.
Bound FoldedAround(Bound bound, const at::Tensor& center);

}  // namespace branchsmith::oracles
