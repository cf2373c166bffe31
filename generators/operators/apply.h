// Writes one use of an operator from the table.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "generators/build/builder.h"
#include "generators/operators/operators.h"

namespace branchsmith::generators {

struct Applied {
  Id subject = 0;
  Id result = 0;
};

// In one of the `spellings` that the row has. Empty if no operands can be found for it.
std::optional<Applied> Apply(Builder& b, const Operator& op, std::string_view spellings);

// The same for a row drawn from those that have one of the spellings and the flag, if one is given.
std::optional<Applied> ApplyDrawn(Builder& b, std::string_view spellings, char flag = '\0');

// The spellings that leave the operands as they are.
inline constexpr std::string_view kFunctional = "fFme";

}  // namespace branchsmith::generators
