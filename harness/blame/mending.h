// Copies of the user's script with one workaround in them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/blame/experiment.h"
#include "harness/reduce/syntax.h"

namespace branchsmith::blame {

struct Mended {
  std::string advice;  // Python, with a comment that says where it goes
  std::string script;
};

// The switch is set before the statement at this line, or before the loops around it.
std::optional<Mended> WithSwitch(const reduce::Syntax& script, int line, const Switch& off);

// The expression of the statement at this line runs eagerly.
std::optional<Mended> WithLineDisabled(const reduce::Syntax& script, int line);

// Whatever has been compiled is forgotten before the statement at this line.
std::optional<Mended> WithReset(const reduce::Syntax& script, int line);

// Makes a method run eagerly. `reference` is as in protocol::Step::forward.
Switch Disabling(const std::string& reference);

// With what it needs to run from another folder than `home`, the path of the original.
std::string Relocated(const reduce::Syntax& script, const fs::path& home);

}  // namespace branchsmith::blame
