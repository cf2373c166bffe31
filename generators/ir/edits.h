// Edits that make a program smaller and keep its invariants.
#pragma once

#include <cstddef>

#include "generators/ir/ir.h"

namespace branchsmith::generators {

// Statements are given by their index in Flatten. Those that need a removed definition go too, and
// the locals that removed statements used become results, so that they stay live.
void Remove(Program& program, std::size_t statement);
// Puts the statements of one of its blocks in its place.
void Unwrap(Program& program, std::size_t statement, std::size_t block = 0);

// Call 0 is never removed, and only loses its changes and contexts. False if nothing changed.
bool RemoveCall(Program& program, std::size_t call);

}  // namespace branchsmith::generators
