// What a script is made of, in words that do not depend on its own names. Those that are left in a
// reduced script name its bug.
#pragma once

#include <set>
#include <string>

#include "harness/reduce/syntax.h"

namespace branchsmith::reduce {

using Words = std::set<std::string>;

struct Vocabulary {
  [[nodiscard]] Words All() const;

  Words features;     // of Python and of torch, such as "reversed", "yield" or "no_grad"
  Words operators;    // on tensors
  Words scaffolding;  // what a program of any kind may have, such as "for", "list" or "append"
  Words outside;      // the features that are also used outside all functions
  // Such as "in place". They are no part of a cause, but a known bug may ask for them.
  Words traits;
  bool has_outer_context = false;  // a `with` outside all functions
};

Vocabulary VocabularyOf(const Syntax& syntax);
// Empty if it is not Python.
Vocabulary VocabularyOf(const std::string& source, pool::Worker& worker);

// "sub" for `sub_`, `isub` and `__rsub__`.
std::string OperatorNamed(std::string_view spelling);

}  // namespace branchsmith::reduce
