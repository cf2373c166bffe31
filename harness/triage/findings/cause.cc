#include "harness/triage/findings/cause.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <regex>

#include "generators/strings.h"
#include "harness/triage/findings/results.h"

namespace branchsmith::triage {
namespace {

using Basis = Cause::Basis;
using generators::Has;
using oracles::Symptom;

constexpr std::size_t kMessageLength = 90;

// A failed assertion without a message is told from the others by its place.
std::string PlaceOf(const oracles::Evidence& evidence) {
  return evidence.compiled.ends_with("AssertionError: " + evidence.place) ? evidence.place : "";
}

std::string ErrorOf(const oracles::Evidence& evidence) {
  return evidence.compiled.substr(0, evidence.compiled.size() - PlaceOf(evidence).size());
}

bool IsError(const Cause& cause) {
  return cause.kind == Symptom::kRaises || cause.kind == Symptom::kDies;
}

}  // namespace

bool ComesFromCompiler(const oracles::Evidence& evidence) {
  static const Words own = {"InternalTorchDynamoError", "BackendCompilerFailed", "AssertionError"};
  const auto is_own = [](const std::string& type) {
    return own.contains(type) ||
           (!type.empty() &&
            std::ranges::count(protocol::BuiltInTargets(), type, &protocol::Target::own_error) > 0);
  };
  return evidence.symptom == Symptom::kDies || std::ranges::any_of(evidence.error_types, is_own);
}

namespace {

// A bare assertion, or a KeyError with its key, could come from anywhere.
bool HasTellingMessage(const oracles::Evidence& evidence) {
  const std::string message = WithoutNames(ErrorOf(evidence));
  const std::size_t type = message.rfind("Error:");
  if (type == std::string::npos) return true;
  return std::ranges::count_if(message.substr(type + 6),
                               [](unsigned char c) { return std::isalpha(c); }) > 3;
}

bool Overlap(const Words& a, const Words& b) {
  return std::ranges::any_of(a, [&](const std::string& word) { return b.contains(word); });
}

// Whether one includes the other: reduction often leaves a word or two more for the same bug.
bool AreNested(const Words& a, const Words& b) {
  return a.empty() == b.empty() && (std::ranges::includes(a, b) || std::ranges::includes(b, a));
}

// What tells errors apart that have one message once their names are gone; empty if nothing does.
std::string RootCauseOf(const oracles::Evidence& evidence) {
  const auto is = [&](const char* type) { return std::ranges::count(evidence.error_types, type); };
  // A backend may wrap all its errors in one message.
  if (is("BackendCompilerFailed") > 0) return WithoutNames(evidence.root_cause);
  // Here the class is Dynamo's own, and not the program's.
  static const std::regex lacking(R"('(\w+)' (object )?has no attribute)");
  std::smatch owner;
  const bool has_owner =
      is("InternalTorchDynamoError") > 0 && std::regex_search(evidence.compiled, owner, lacking);
  return has_owner ? owner.str(1) : "";
}

Words SituationOf(const Observation& observation) {
  const oracles::Evidence& evidence = observation.evidence;
  const bool is_backward = evidence.site.IsBackward();
  Words situation;
  if (is_backward) situation.insert("backward");
  if (evidence.event > (evidence.site.IsCall() ? 0 : 1)) situation.insert("second call");
  if (observation.words.has_outer_context) situation.insert("outer context");
  for (const oracles::Frame& frame : observation.frames) {
    if (frame.outcome == oracles::FrameOutcome::kBreak) situation.insert("graph break");
    if (frame.outcome == oracles::FrameOutcome::kFallback) situation.insert("eager fallback");
  }
  return situation;
}

}  // namespace

std::string WithoutNames(std::string_view message) {
  const auto is_part = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  std::string text;
  for (auto at = message.begin(); at != message.end();) {
    const auto end = std::find_if_not(at, message.end(), is_part);
    const bool opens_quote = *at == '\'' && (at == message.begin() || !is_part(at[-1]));
    const auto quote = opens_quote ? std::find(at + 1, message.end(), '\'') : message.end();
    if (quote != message.end()) {
      text += "_";
      at = quote + 1;
    } else if (end == at) {
      text += *at++;
    } else {
      const bool has_digit = std::any_of(at, end, [](unsigned char c) { return std::isdigit(c); });
      text += has_digit ? "_" : std::string(at, end);
      at = end;
    }
  }
  return text;
}

std::string SymptomOf(const oracles::Evidence& evidence) {
  if (!evidence.IsError()) return evidence.title;
  // The type is in the title. A list of sizes or arguments is as long as the program made it.
  const std::string message =
      WithoutNames(ErrorOf(evidence).substr(evidence.compiled.find(':') + 1));
  const auto beginning = [](const std::string& text) {
    return text.substr(0, std::min(kMessageLength, text.find_first_of("([{", 20)));
  };
  const std::string root = beginning(RootCauseOf(evidence));
  return evidence.title + "\n" + beginning(message) + (root.empty() ? "" : kBeforeRootCause + root);
}

bool IsToldByItsMessage(const oracles::Evidence& evidence) {
  const std::string& message = evidence.compiled;
  // These two have one message for many causes.
  return evidence.IsError() && evidence.symptom != Symptom::kDies && ComesFromCompiler(evidence) &&
         HasTellingMessage(evidence) && !Has(message, "C++ compile error") &&
         !Has(message, "expected size");
}

bool IsWrongValue(const oracles::Evidence& evidence) {
  return evidence.Concerns(oracles::Concern::kResults) && evidence.symptom == Symptom::kValue;
}

bool MayFollowFromValue(const oracles::Evidence& evidence) {
  return !evidence.IsAboutCapture() && !ComesFromCompiler(evidence);
}

Cause UnreducedCause(const Observation& observation) {
  Cause cause{.stage = observation.stage,
              .symptom = SymptomOf(observation.evidence),
              .kind = observation.evidence.symptom,
              .mentions = observation.words.All(),
              .features = observation.words.features,
              .place = PlaceOf(observation.evidence)};
  cause.mentions.insert(observation.words.traits.begin(), observation.words.traits.end());
  cause.mentions.merge(SituationOf(observation));
  return cause;
}

Cause ReducedCause(const Observation& observation, const protocol::Divergence& divergence) {
  Cause cause = UnreducedCause(observation);
  const reduce::Vocabulary& words = observation.words;

  const bool is_capture = cause.stage == protocol::Stage::kCapture;
  const bool is_told = observation.evidence.IsError() && HasTellingMessage(observation.evidence);
  if (!is_capture && divergence.IsExact() && !(is_told && divergence.aspect == "error")) {
    cause.basis = Basis::kNode;
    cause.needs = {reduce::OperatorNamed(divergence.target)};
    cause.mentions.insert(*cause.needs.begin());
  } else if (observation.evidence.Concerns(oracles::Concern::kBreaks) ||
             (is_told && (!is_capture || ComesFromCompiler(observation.evidence)))) {
    cause.needs = is_capture ? words.features : words.operators;
  } else if (is_capture && !words.features.empty()) {
    cause.basis = Basis::kFeatures;
    cause.needs = words.features;
  } else {
    cause.basis = Basis::kRest;
    cause.needs = is_capture || words.operators.empty() ? words.All() : words.operators;
    if (is_capture) std::erase_if(cause.needs, [](auto& w) { return w == "add" || w == "clone"; });
  }
  if (is_capture && cause.basis != Basis::kSymptom) cause.situation = SituationOf(observation);
  return cause;
}

bool IsAttention(const Words& operators) {
  return (operators.contains("softmax") || operators.contains("_safe_softmax")) &&
         (operators.contains("matmul") || operators.contains("bmm"));
}

bool Cause::IsSameAs(const Cause& other) const {
  if (stage != other.stage) return false;
  if (!place.empty() && !other.place.empty()) return place == other.place;
  if (!trait.empty() && !other.trait.empty()) return trait == other.trait;
  // A fault that needs no operator must not take in all others of its component.
  if (!component.empty() && component == other.component && kind == other.kind &&
      lowerings.empty() == other.lowerings.empty() &&
      (std::ranges::includes(lowerings, other.lowerings) ||
       std::ranges::includes(other.lowerings, lowerings)))
    return true;
  // Only a dense program's cause has a situation after capture.
  const auto has_wrong_gradient_too = [](const Cause& dense, const Cause& at_node) {
    return dense.situation == Words{"backward"} && at_node.basis == Basis::kNode &&
           at_node.mentions.contains("backward");
  };
  if (situation != other.situation && !has_wrong_gradient_too(*this, other) &&
      !has_wrong_gradient_too(other, *this))
    return false;
  if (basis == Basis::kSymptom || other.basis == Basis::kSymptom)
    return basis == other.basis && symptom == other.symptom;
  if (basis == Basis::kGraph && other.basis == Basis::kGraph)
    return needs == other.needs && kind == other.kind;
  // One wrong operator shows as a value, a shape, an error or a gradient.
  if (stage != protocol::Stage::kCapture)
    return needs == other.needs || Overlap(needs, other.needs);
  return basis == other.basis && AreNested(needs, other.needs) &&
         (basis == Basis::kFeatures || symptom == other.symptom);
}

bool Cause::MayExplain(const Cause& unreduced) const {
  if (stage != unreduced.stage) return false;
  if (basis == Basis::kSymptom) return symptom == unreduced.symptom;
  const Words& words = unreduced.mentions;
  if (basis == Basis::kGraph) {
    return kind == unreduced.kind && std::ranges::includes(words, needs) &&
           std::ranges::includes(unreduced.situation, situation);
  }
  if (stage != protocol::Stage::kCapture) return needs.empty() || Overlap(needs, words);
  return std::ranges::includes(words, needs) && std::ranges::includes(words, situation) &&
         IsError(*this) == IsError(unreduced) &&
         (basis == Basis::kFeatures || symptom == unreduced.symptom);
}

std::string Cause::Id(const std::string& backend) const {
  if (!trait.empty()) return IdOf(fmt::format("{}\n{}\n{}", NameOf(stage), backend, trait));
  const bool has_symptom =
      basis == Basis::kSymptom || (basis == Basis::kRest && stage == protocol::Stage::kCapture);
  // A wrong value in one operator has one id, whichever sort of program met it.
  const bool has_kind = basis == Basis::kGraph && kind != Symptom::kValue;
  return IdOf(fmt::format(
      "{}\n{}\n{}\n{}\n{}", NameOf(stage), stage == protocol::Stage::kCapture ? "" : backend,
      has_symptom ? symptom
      : has_kind  ? NameOf(kind)
                  : "",
      fmt::join(basis == Basis::kSymptom ? Words() : needs, " "), fmt::join(situation, " ")));
}

}  // namespace branchsmith::triage
