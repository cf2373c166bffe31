#include "harness/worker/native/observers/assessment.h"

#include <ATen/ops/scalar_tensor.h>

#include <algorithm>
#include <charconv>
#include <utility>

namespace branchsmith::worker {
namespace {

using oracles::Reason;
using Outcome = Assessment::Outcome;

Reason ReasonOf(const Decisions& decisions) {
  return decisions.count > 0 ? decisions.reason : Reason::kRounding;
}

// Undefined if the text is no number of the node's kind.
at::Tensor AsTensor(const oracles::Node& like, const std::string& text) {
  if (like.kind == oracles::Kind::kFloat)
    return at::scalar_tensor(oracles::NumberIn({.text = text}), at::kDouble);
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool is_integer =
      like.type == "int" && error == std::errc() && end == text.data() + text.size();
  return is_integer ? at::scalar_tensor(value, at::kLong) : at::Tensor();
}

}  // namespace

std::vector<oracles::NudgedValues> ValuesOf(const std::vector<Nudged>& nudged,
                                            const Decisions& decisions) {
  const bool has_shifts = !std::ranges::all_of(nudged, &Nudged::is_flipped);
  std::vector<oracles::NudgedValues> values;
  for (const Nudged& run : nudged) {
    if (!run.values.defined()) continue;
    values.push_back({run.values, run.radius, run.is_flipped,
                      run.is_flipped && decisions.AreAllTried() && !has_shifts});
  }
  return values;
}

Assessment AssessForm(const std::vector<Nudged>& nudged, const Decisions& decisions) {
  const auto has_other_form = [](const Nudged& run) { return run.outcome->has_other_form; };
  if (!decisions.has_unflipped && std::ranges::none_of(nudged, has_other_form)) return {};
  return {Outcome::kUnsettled, ReasonOf(decisions)};
}

Assessment AssessValues(oracles::Reference reference, const at::Tensor& compiled,
                        const std::vector<Nudged>& nudged, const Decisions& decisions) {
  reference.nudged = ValuesOf(nudged, decisions);
  const oracles::NumericVerdict verdict = JudgeValues(reference, compiled);
  Assessment assessment{Outcome::kHarmless, verdict.reason, verdict.element, verdict.gap,
                        verdict.has_bounded_element};
  if (verdict.reason != Reason::kNone) {
    if (verdict.needs_flip) assessment = {Outcome::kFlipped, ReasonOf(decisions)};
  } else if (verdict.is_doubtful) {
    assessment.outcome = Outcome::kDoubtful;
  } else if (verdict.follows_flips && !decisions.AreAllTried() && !decisions.IsOneNumber()) {
    assessment = {Outcome::kUnsettled, ReasonOf(decisions)};
  } else {
    const Assessment form = AssessForm(nudged, decisions);
    assessment.outcome = form.outcome;
    assessment.reason = form.reason;
    assessment.leeway = verdict.leeway;
  }
  return assessment;
}

Assessment AssessAtom(const oracles::Node& eager, const oracles::Node& rerun,
                      const oracles::Node& compiled, const std::vector<Nudged>& nudged,
                      const Decisions& decisions) {
  const at::Tensor number = AsTensor(eager, eager.text);
  const at::Tensor again = AsTensor(eager, rerun.text);
  const at::Tensor other = AsTensor(eager, compiled.text);
  if (number.defined() && again.defined() && other.defined()) {
    std::vector<Nudged> numbers = nudged;
    for (Nudged& run : numbers) {
      if (!run.outcome->has_other_form) run.values = AsTensor(eager, run.outcome->text);
    }
    Assessment assessment =
        AssessValues({number, again, oracles::Exactly(again)}, other, numbers, decisions);
    assessment.has_bounded_element = true;
    return assessment;
  }
  if (rerun.text != eager.text) return {Outcome::kHarmless, Reason::kNondeterministic};
  bool varies = false;
  for (const Nudged& run : nudged) {
    if (run.outcome->text == compiled.text) return {Outcome::kFlipped, ReasonOf(decisions)};
    varies =
        varies || (run.outcome->text != eager.text && !(run.is_flipped && decisions.AreAllTried()));
  }
  return varies ? Assessment{Outcome::kUnsettled, ReasonOf(decisions)}
                : AssessForm(nudged, decisions);
}

}  // namespace branchsmith::worker
