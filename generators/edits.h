// Edits that take something out of a program and leave it well typed.
#pragma once

#include "generators/ir.h"

namespace branchsmith::generators {

// Replaces the branch at `site` by its longer arm, less any return that ends the arm.
void FoldBranch(Program& program, Site site);

// Removes the functions, modes and attributes that nothing refers to.
void DropUnused(Program& program);

}  // namespace branchsmith::generators
