#include "harness/campaign/cause.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <iterator>

#include "harness/triage/confirm.h"

namespace branchsmith::campaign {

std::string GistOf(const oracles::Evidence& evidence) {
  constexpr std::size_t kLetters = 70;
  std::string message;
  bool is_quoted = false;
  for (const unsigned char c : evidence.oracle == "errors" ? evidence.compiled : "") {
    // What is quoted is a name from the program, or the operator that happened to come first.
    if (c == '\'') is_quoted = !is_quoted;
    if (!is_quoted && std::isalpha(c) != 0) message += static_cast<char>(c);
  }
  return evidence.title + "\n" + message.substr(0, kLetters);
}

Cause::Cause(const oracles::Evidence& evidence, const std::vector<triage::Rung>& rungs)
    : stage(rungs.empty() ? "unlocated" : StageOf(rungs)), is_error(evidence.oracle == "errors") {
  // One wrong operator shows as another value, shape or dtype, in a result or in an argument.
  const bool is_numeric = evidence.oracle == "outputs" || evidence.oracle == "effects";
  if (!is_numeric || stage == "capture" || rungs.empty()) symptom = GistOf(evidence);
}

void Cause::Describe(const generators::Program& reduced) {
  if (is_error) return;
  is_described = true;
  if (stage == "capture") words = PythonIngredients(reduced);
  are_operators = words.empty();
  if (are_operators) words = LastOperators(reduced);
  if (!words.empty()) return;
  words = PythonIngredients(reduced);
  are_operators = false;
}

bool Cause::FitsInto(const generators::Words& program) const {
  const auto is_in = [&](const std::string& word) { return program.contains(word); };
  return std::ranges::all_of(words, is_in);
}

bool Cause::Absorb(const Cause& other) {
  generators::Words shared;
  std::ranges::set_intersection(words, other.words, std::inserter(shared, shared.end()));
  // A statement has several operators, of which one is at fault. Each construct is needed.
  const bool one_has_all = shared == words || shared == other.words;
  const bool matches =
      shared.empty() ? words == other.words : one_has_all || (are_operators && other.are_operators);
  if (!LooksLike(other) || !matches) return false;
  words = std::move(shared);
  return true;
}

std::string Cause::Id(const std::string& backend) const {
  return triage::IdOf(
      fmt::format("{}\n{}\n{}\n{}", symptom, stage, backend, fmt::join(words, " ")));
}

}  // namespace branchsmith::campaign
