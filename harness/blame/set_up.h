// The statements by which a script prepares torch, without its model, data and training loop.
#pragma once

#include <string>

#include "harness/reduce/syntax.h"

namespace branchsmith::blame {

// Its imports, what it assigns to or registers with what it imports, and the definitions of the
// names that these or the Python in `user` need. `home` is where the script lies.
std::string SetUpOf(const reduce::Syntax& script, const fs::path& home, const std::string& user);

}  // namespace branchsmith::blame
