// Puts a cause into one short sentence.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <span>

#include "generators/operators/operators.h"
#include "generators/strings.h"
#include "harness/triage/findings/cause.h"

namespace branchsmith::triage {
namespace {

using Phrase = std::pair<std::string_view, std::string_view>;

constexpr std::size_t kMostNamed = 3;
constexpr int kMostCircumstances = 2;

// How an evidence's title begins, and what an operator then does.
constexpr auto kPredicates = std::to_array<Phrase>({
    {"result has another value", "gives a wrong value"},
    {"result has another shape", "gives a wrong shape"},
    {"result has another dtype", "gives a wrong dtype"},
    {"result has other strides", "gives other strides"},
    {"result shares memory differently", "gives a result that shares memory differently"},
    {"gradient has another value", "gives a wrong gradient"},
    {"argument has another value after the call", "leaves a wrong value in an argument"},
    {"call raises", "raises"},
    {"call loses", "does not raise"},
    {"backward pass raises", "has a backward pass that raises"},
    {"process crashes", "crashes the process"},
    {"process hangs", "hangs"},
});

constexpr auto kCircumstances = std::to_array<Phrase>({
    {"eager fallback", ", in a frame that falls back to eager"},
    {"graph break", ", across a graph break"},
    {"integers", ", on integers or bools"},
    {"outer context", ", in a context around the call"},
    {"second call", ", on a later call"},
    {"special values", ", on extreme or special values"},
});

// Most programs have some of these, so they say least about a fault.
bool IsCommonplace(const std::string& word) {
  static const Words of_python = {
      "__torch_function__", "class", "closure", "comprehension", "lambda", "setattr", "subclass"};
  return of_python.contains(word) ||
         std::ranges::any_of(generators::Operators(), [&](const generators::Operator& row) {
           return row.ShortName() == word && (row.shapes.empty() || row.Has(generators::kView));
         });
}

// "a", "a and b" or "a, b and c". Of more than that, only the most telling are named.
std::string InWords(std::vector<std::string> names) {
  if (names.size() > kMostNamed && !std::ranges::all_of(names, IsCommonplace))
    std::erase_if(names, IsCommonplace);
  names.resize(std::min(names.size(), kMostNamed));
  if (names.size() == 1) return names.front();
  return fmt::format("{} and {}", fmt::join(std::span(names).first(names.size() - 1), ", "),
                     names.back());
}

Words WithAttentionAsOne(Words needs) {
  if (!IsAttention(needs)) return needs;
  for (const std::string_view part : generators::Split(
           "_safe_softmax bmm div dropout eq expand expand_as finfo float full masked_fill matmul "
           "ones permute reshape size softmax sqrt to transpose tril type_as view where",
           ' '))
    needs.erase(std::string(part));
  needs.insert("attention");
  return needs;
}

std::string Saying(const std::string& subject, const std::string& title) {
  for (const auto& [start, predicate] : kPredicates) {
    if (title.starts_with(start))
      return fmt::format("{} {}{}", subject, predicate, title.substr(start.size()));
  }
  return title + (generators::Has(subject, "graph with") ? " in " : " with ") + subject;
}

}  // namespace

std::string Cause::Title(const oracles::Evidence& evidence) const {
  std::string title = evidence.title;
  if (generators::Has(trait, "operator")) return Saying(trait.substr(0, trait.find(':')), title);
  if (!trait.empty()) return Saying("any graph with " + trait, title);
  if (basis == Basis::kSymptom && ComesFromCompiler(evidence) &&
      generators::Has(evidence.compiled, ":")) {
    const std::string message = symptom.substr(symptom.find('\n') + 1);
    // The title of a crash quotes the GPU's error already.
    if (generators::Has(title, message)) return title;
    return title + ":" + message.substr(0, message.find_last_not_of(" :") + 1);
  }
  const Words named = basis == Basis::kGraph ? WithAttentionAsOne(needs) : needs;
  const std::vector<std::string> names(named.begin(), named.end());
  if (!names.empty()) {
    title = stage == Stage::kCapture ? title + " in code that uses " + InWords(names)
            : names.size() == 1      ? Saying(names.front(), title)
                                     : Saying("a graph with " + InWords(names), title);
  }
  for (int told = 0; const auto& [word, phrase] : kCircumstances) {
    if (situation.contains(std::string(word)) && told++ < kMostCircumstances) title += phrase;
  }
  return component.empty() ? title : title + ", through " + component;
}

}  // namespace branchsmith::triage
