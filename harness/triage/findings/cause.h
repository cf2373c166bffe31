// What tells one bug from another: what is left of a script once it has been reduced.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "harness/protocol/messages.h"
#include "harness/reduce/vocabulary.h"

namespace branchsmith::triage {

using protocol::Stage;
using reduce::Words;

struct Cause {
  // What identifies it. Stored by number.
  enum class Basis : std::uint8_t {
    kSymptom,   // nothing else is known, or it is an error from inside the compiler
    kNode,      // the operator of the node that diverges
    kFeatures,  // those of Python and torch that the script needs, and its situation
    kRest,      // it needs no feature, so its operators and scaffolding identify it
    kGraph,     // the operators and options of a dense program, and its situation
  };

  [[nodiscard]] bool IsSameAs(const Cause& other) const;
  // Whether an unreduced program has everything that this cause needs, and so could be a repeat.
  [[nodiscard]] bool MayExplain(const Cause& unreduced) const;
  // The same on every machine. A bug in capture has one id whichever backend met it.
  [[nodiscard]] std::string Id(const std::string& backend) const;
  // A short sentence about what goes wrong.
  [[nodiscard]] std::string Title(const oracles::Evidence& evidence) const;

  Basis basis = Basis::kSymptom;
  Stage stage = Stage::kUnlocated;
  std::string symptom;  // as SymptomOf gives it
  oracles::Symptom kind = oracles::Symptom::kOther;
  Words needs;
  Words situation;    // "graph break", "eager fallback", "second call", "backward", "outer context"
  Words mentions;     // every word of the script, and its situation
  Words features;     // those of them that are features
  std::string place;  // where in a library an assertion without a message has failed
  // What is enough to show it whatever the operator, such as "a write to an input".
  std::string trait;
  // The part of Inductor without which it does not show, and what Inductor lowers in its program
  // beside views and plain arithmetic.
  std::string component;
  Words lowerings;
  bool is_minimal = false;  // the reduction came to its end
  BRANCHSMITH_FIELDS(basis, stage, symptom, kind, needs, situation, mentions, features, is_minimal,
                     place, trait, component, lowerings)
};

// What was seen of a script that differs.
struct Observation {
  const oracles::Evidence& evidence;
  Stage stage;
  const std::vector<oracles::Frame>& frames;
  reduce::Vocabulary words;
};

Cause UnreducedCause(const Observation& observation);
Cause ReducedCause(const Observation& observation, const protocol::Divergence& divergence);

inline constexpr const char* kBeforeRootCause = ", caused by ";

// An evidence's title and, for an error, how its message and that of its root cause begin.
std::string SymptomOf(const oracles::Evidence& evidence);
// Any other error may be no more than the consequence of a wrong value.
bool ComesFromCompiler(const oracles::Evidence& evidence);
// Whether it is an error from inside the compiler, whose message says which.
bool IsToldByItsMessage(const oracles::Evidence& evidence);
// Excludes a result of another type: Dynamo has stand-ins for iterators and wrappers, which do no
// harm inside a function.
bool IsWrongValue(const oracles::Evidence& evidence);
// Whether it could be the effect of a wrong value. A stale guard or a compiler crash cannot.
bool MayFollowFromValue(const oracles::Evidence& evidence);
// Whether these operators could be rewritten as one kernel for attention.
bool IsAttention(const Words& operators);
// Without numbers and quoted names, which are one program's own.
std::string WithoutNames(std::string_view message);

}  // namespace branchsmith::triage
