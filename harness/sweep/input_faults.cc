#include "harness/sweep/input_faults.h"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "generators/strings.h"
#include "harness/fuzz/clauses.h"
#include "harness/fuzz/dense_cause.h"
#include "harness/sweep/programs.h"

namespace branchsmith::sweep {
namespace {

using generators::Inputs;

// Two must show the fault. They share no operator, so a fault in one of those takes in no other.
constexpr auto kPlainExpressions =
    std::to_array<const char*>({"torch.stack([$x, $x]).flip(0)", "$x * 1 + 1", "$x.abs().abs()"});
// Between the indices of the plain programs that one program leads to, and above those of turns.
constexpr std::uint64_t kIndexStep = std::uint64_t{1} << 32U;

reduce::DenseFailure FailureIn(const fuzz::Judged& judged) {
  return fuzz::FailureOf(judged.prepared.program, judged.trial.judgement.findings.front());
}

// Values that a backend may each treat in a way of their own. Empty for all finite ones.
std::string_view NameOfValues(Inputs inputs) {
  if (!IsNonFinite(inputs)) return "";
  return inputs == Inputs::kSpecial    ? " special values"
         : inputs >= Inputs::kNanFirst ? " NaN"
                                       : " infinities";
}

// Empty if all its inputs are contiguous already.
std::optional<fuzz::Prepared> WithoutLayouts(fuzz::Prepared prepared) {
  if (prepared.swept.form != NameOf(Form::kWide)) return std::nullopt;
  bool has_changed = false;
  for (generators::Variable& each : prepared.program.variables) {
    // A complex input has no layout of its own.
    if (!generators::Has(each.initial, "$DATA") || each.initial.starts_with("torch.complex("))
      continue;
    has_changed = std::exchange(each.initial, "$DATA") != "$DATA" || has_changed;
  }
  return has_changed ? std::optional(std::move(prepared)) : std::nullopt;
}

}  // namespace

std::string InputFaults::NameOf(const std::string& dtype, Inputs inputs) const {
  // The special values have infinities and NaN among them, and so show those faults again.
  const auto earlier = faulty_.lower_bound({dtype, Inputs::kInfinityFirst});
  if (inputs == Inputs::kSpecial && earlier != faulty_.end() && earlier->first == dtype)
    inputs = earlier->second;
  return fmt::format("{}{}", dtype, NameOfValues(inputs));
}

std::optional<fuzz::Judged> InputFaults::FindWitness(const fuzz::Judged& judged) {
  if (judged.trial.judgement.findings.empty() || !campaign_.settings().pipeline.MayFallBack())
    return std::nullopt;
  const oracles::Evidence& seen = judged.trial.judgement.findings.front();
  const reduce::DenseFailure failure = FailureIn(judged);
  // The campaign steps around what a clause allows, and then tries the operator again.
  if (failure.is_backward || triage::IsToldByItsMessage(seen) ||
      !fuzz::ClauseFor(seen, fuzz::HasLargeIntegers(failure.slice)).empty())
    return std::nullopt;
  int shown = 0;
  for (const char* expression : kPlainExpressions) {
    fuzz::Prepared prepared = judged.prepared;
    prepared.program = WithPlainOperator(failure.slice, failure.call, expression);
    prepared.program.subject = fmt::format(
        "{} on {}", fuzz::kAnyOperator,
        failure.call > 0
            ? NameOf(prepared.swept.dtype, judged.prepared.program.calls[failure.call].inputs)
            : "certain inputs");
    if (prepared.program.statements.empty()) break;
    fuzz::Judged plain = campaign_.Judge(std::move(prepared), "", worker_);
    if (plain.trial.Summary().IsDeclined()) continue;
    const std::vector<oracles::Evidence>& found = plain.trial.judgement.findings;
    if (found.empty() || found.front().title != seen.title) break;
    if (++shown == 2) return plain;
  }
  return std::nullopt;
}

// Whether a misaligned input crashes a kernel depends on its loads, so a plain program may survive
// the inputs on which an operator meets the same fault.
void InputFaults::StepAroundLayoutErrors(fuzz::Judged& judged, const Judge& judge) const {
  const std::vector<oracles::Evidence>& found = judged.trial.judgement.findings;
  if (found.empty() || !layout_errors_.contains(found.front().title)) return;
  if (std::optional<fuzz::Prepared> contiguous = WithoutLayouts(judged.prepared))
    judged = judge(*std::move(contiguous));
}

std::vector<fuzz::Judged> InputFaults::Separate(std::vector<fuzz::Judged> all, const Judge& judge) {
  std::vector<fuzz::Judged> witnesses;
  for (fuzz::Judged& each : all) {
    for (std::uint64_t round = 1;; ++round) {
      StepAroundLayoutErrors(each, judge);
      std::optional<fuzz::Judged> witness = FindWitness(each);
      if (!witness) break;
      const std::size_t call = FailureIn(each).call;
      if (call > 0) {
        fuzz::Prepared rest = each.prepared;
        faulty_.emplace(rest.swept.dtype, rest.program.calls[call].inputs);
        StepAround(rest.program, rest.swept.dtype);
        each = judge(std::move(rest));
      } else if (std::optional<fuzz::Prepared> contiguous = WithoutLayouts(each.prepared)) {
        each = judge(*std::move(contiguous));
        const bool fails_at_once =
            !each.trial.judgement.findings.empty() && FailureIn(each).call == 0;
        // If plain programs still differ, the layouts were not the cause.
        if (std::optional<fuzz::Judged> plain = fails_at_once ? FindWitness(each) : std::nullopt) {
          each = *std::move(plain);
          break;
        }
        witness->prepared.program.subject = fmt::format("{} on other layouts", fuzz::kAnyOperator);
        const oracles::Evidence& shown = witness->trial.judgement.findings.front();
        if (shown.IsError()) layout_errors_.insert(shown.title);
      } else {
        each = *std::move(witness);
        break;
      }
      witness->prepared.index += round * kIndexStep;
      witness->prepared.swept = {};
      witnesses.push_back(*std::move(witness));
    }
  }
  std::ranges::move(witnesses, std::back_inserter(all));
  return all;
}

void InputFaults::StepAround(generators::Program& program, const std::string& dtype) const {
  std::erase_if(program.calls, [&](const generators::Call& call) {
    return !call.construct.empty() && faulty_.contains({dtype, call.inputs});
  });
}

}  // namespace branchsmith::sweep
