// Finds variants of one call: inputs that take the branches it missed, and the same inputs with
// one thing changed. A variant is a line of Python over `inputs`, the call's flattened arguments.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "oracles/fields.h"

namespace branchsmith::explore {

struct Input {
  std::string kind;  // "tensor", "int", "float", "bool" or "other"
  std::string dtype;
  std::vector<std::int64_t> sizes;
  bool is_floating = false;
  bool is_exported = false;  // of a program that cannot recompile, and must agree or refuse
  BRANCHSMITH_FIELDS(kind, dtype, sizes, is_floating, is_exported)
};

// One way that one data-dependent branch went.
struct Outcome {
  std::string branch;  // tells branches apart
  bool taken = false;
  double margin = 0;  // how far it was from going the other way
  std::string file;
  int line = 0;
  std::string text;
  std::vector<int> other_arm;  // its first and last line, if it has lines of its own
  BRANCHSMITH_FIELDS(branch, taken, margin, file, line, text, other_arm)
};

struct Attempt {
  bool ran = false;  // without an error
  std::vector<Outcome> outcomes;
  BRANCHSMITH_FIELDS(ran, outcomes)
};

// Runs a variant eagerly.
using Try = std::function<Attempt(const std::string& variant)>;

// `reached` is what the script itself takes. The search is repeatable unless `seconds` run out.
std::vector<std::string> Explore(const std::vector<Input>& inputs,
                                 const std::vector<Outcome>& reached, const Try& attempt,
                                 double seconds);

// The outcomes whose branch never went the other way, one per branch, in source order.
std::vector<Outcome> OneSided(const std::vector<Outcome>& outcomes);

}  // namespace branchsmith::explore
