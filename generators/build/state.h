// A Python object that is written, lives across a graph break, and is read, often through an alias.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "generators/build/snippet.h"

namespace branchsmith::generators {

// In the snippets, $it is the object. In an initial value, $item is a tensor like $x.
struct StateKind {
  std::string kind;  // also the variable's name
  Texts initials;
  Texts writes;
  Texts reads;
  // The arguments for Snippet::Offer. Each change starts with $it or @it.
  std::vector<std::pair<std::string, std::string_view>> offers;
};

// Picks such an object or makes one, anywhere that a program can keep it. `snippet` has whatever
// else the texts refer to.
bool UseState(Builder& b, Snippet snippet, const StateKind& state);
inline bool UseState(Builder& b, const StateKind& state) { return UseState(b, Snippet(b), state); }

}  // namespace branchsmith::generators
