// Edits that make a reduced program useful when it is run by itself. They keep its line numbers.
#pragma once

#include <cstdint>
#include <string>

#include "oracles/evidence.h"

namespace branchsmith::fuzz {

// Reduction takes away the `print`, which the comparison does not need.
std::string PrintingItsResult(std::string source, const oracles::Evidence& evidence);
std::string FileNameOf(std::uint64_t seed, std::uint64_t index);

}  // namespace branchsmith::fuzz
