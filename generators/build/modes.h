// What the constructs for function and dispatch modes share.
#pragma once

#include <string_view>

#include "generators/build/snippet.h"

namespace branchsmith::generators {

// A snippet in which `$op` is add, sub or mul: the operator that a mode overrides.
Snippet SnippetWithOperator(Builder& b);

// Puts the context managers in `entered` around a block, around every call, or around the calls
// from some point on. In each case the program then uses the operator `$op` under them.
bool UseMode(Builder& b, Snippet& s, std::string_view entered, bool may_wrap_every_call = true);

}  // namespace branchsmith::generators
