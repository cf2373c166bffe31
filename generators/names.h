// What the parts of a program are called in its script.
#pragma once

#include <string>
#include <vector>

#include "generators/ir.h"

namespace branchsmith::generators {

// Indexed like the program's own lists. Names follow the order of appearance, not the ids.
struct Names {
  std::vector<std::string> variables;
  std::vector<std::string> functions;  // for a module, its instance
  std::vector<std::string> classes;    // by function; used for modules
  std::vector<std::string> modes;
};

Names ChooseNames(const Program& program);

}  // namespace branchsmith::generators
