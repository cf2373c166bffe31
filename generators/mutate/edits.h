// Edits that make a program smaller and keep its invariants.
#pragma once

#include <cstddef>

#include "generators/ir/ir.h"

namespace branchsmith::generators {

// Statements are given by their index in Flatten. Those that lose an operand go too, and what the
// lost statements read is returned instead.
void Remove(Program& program, std::size_t statement);
// Puts the statements of one of its blocks in its place.
void Unwrap(Program& program, std::size_t statement, std::size_t block = 0);

// The first call stays, with its changes and contexts taken away. False if nothing was left to
// take.
bool RemoveCall(Program& program, std::size_t call);

}  // namespace branchsmith::generators
