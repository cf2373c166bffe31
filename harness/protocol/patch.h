// A neutraliser removes one cause of a difference and nothing else. It is a list of patches, which
// backends/torch_hooks/patches.py applies to the compiled run. docs/known.md has their format.
#pragma once

#include <string>
#include <vector>

#include "oracles/fields.h"

namespace branchsmith::protocol {

// Either gives a setting a value, or edits the source of a function.
struct Patch {
  bool operator==(const Patch&) const = default;

  std::string setting;   // "module:attribute"
  std::string value;     // in Python
  std::string function;  // "module:expression"
  std::string old;       // empty to put the new text before the function's first statement
  std::string replacement;
  BRANCHSMITH_FIELDS(setting, value, function, old, replacement STORED_AS(new))
};

using Patches = std::vector<Patch>;

inline Patches Joined(Patches patches, const Patches& more) {
  patches.insert(patches.end(), more.begin(), more.end());
  return patches;
}

}  // namespace branchsmith::protocol
