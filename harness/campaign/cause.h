// What tells one finding of a campaign from another.
#pragma once

#include <string>
#include <vector>

#include "generators/ingredients.h"
#include "harness/triage/results.h"

namespace branchsmith::campaign {

struct Cause {
  // Before the program has been reduced. Its stage is "unlocated" if there are no rungs.
  Cause(const oracles::Evidence& evidence, const std::vector<triage::Rung>& rungs);
  // Takes the words from the program once it has been.
  void Describe(const generators::Program& reduced);

  [[nodiscard]] bool LooksLike(const Cause& other) const {
    return stage == other.stage && symptom == other.symptom;
  }
  // Whether a program with these words could show it.
  [[nodiscard]] bool FitsInto(const generators::Words& program) const;
  // True, and this keeps only the words that both have, if the other is the same bug.
  bool Absorb(const Cause& other);
  [[nodiscard]] std::string Id(const std::string& backend) const;

  std::string stage;
  std::string symptom;
  bool is_error = false;
  bool is_described = false;  // until then, and for an error, the symptom says all
  generators::Words words;    // empty if it needs nothing in particular
  bool are_operators = false;
};

// An evidence's title, and for an error its first words without the numbers.
std::string GistOf(const oracles::Evidence& evidence);

}  // namespace branchsmith::campaign
