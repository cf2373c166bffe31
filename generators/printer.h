// Turns a program into a standalone Python script. Nothing else in the generator spells Python.
#pragma once

#include <map>
#include <string>

#include "generators/ir.h"

namespace branchsmith::generators {

struct Script {
  std::string source;
  std::map<int, Site> branch_on_line;  // lines count from 1
};

// One statement a line. Each line on which Dynamo may break the graph ends with `# may break`.
Script Print(const Program& program, const std::string& backend);

}  // namespace branchsmith::generators
