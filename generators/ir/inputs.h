// The inputs of a dense program. Its graph is compiled once and then called with each kind of
// values.
#pragma once

#include <string>
#include <string_view>

#include "generators/ir/ir.h"
#include "generators/rng.h"

namespace branchsmith::generators {

// The function that those expressions call.
inline constexpr std::string_view kDrawFunction =
    "def draw(shape, values, seed):\n"
    "    generator = torch.Generator().manual_seed(seed)\n"
    "    return values.take(torch.randint(len(values), shape, generator=generator))";

// A Python expression for a tensor of the variable's type and flavour.
std::string DrawnTensor(Rng& rng, const Variable& variable, int rows, Inputs inputs);

}  // namespace branchsmith::generators
