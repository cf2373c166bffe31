// Writes one use of an operator from the table.
#pragma once

#include <optional>
#include <string_view>

#include "generators/build/builder.h"
#include "generators/operators/operators.h"

namespace branchsmith::generators {

struct Applied {
  Id input = 0;  // the table's x
  Id result = 0;
};

// The forms that leave the operands unchanged.
inline constexpr Forms kFunctional = kFunction | kNnFunction | kMethod | kExpression;

// Writes `op` in one of `forms`, of which it must have one. Empty if no operands fit.
std::optional<Applied> Apply(Builder& b, const Operator& op, Forms forms);

// The same for a random row that has one of `forms` and all of `tags`.
std::optional<Applied> ApplyRandom(Builder& b, Forms forms, Forms tags = 0);

}  // namespace branchsmith::generators
