#include "harness/check/against.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "harness/check/identity.h"
#include "harness/strings.h"
#include "harness/triage/trial/trial.h"

namespace branchsmith::check {
namespace {

using triage::Case;
using triage::Change;
using triage::Finding;
using triage::Verdict;

bool IsJudged(const Case& checked) {
  return checked.verdict == Verdict::kAgree || checked.verdict == Verdict::kDiffer;
}

// One bug may show as another value in one version, and as an error in the next.
bool HasOneLike(const Case& checked, const Finding& finding) {
  return std::ranges::any_of(checked.findings, [&](const Finding& other) {
    return other.evidence.event == finding.evidence.event || other.id == finding.id;
  });
}

void MarkChanges(Case& now, const Case& before, const std::string& other_torch) {
  const Case unmarked = now;
  for (Finding& finding : now.findings) {
    finding.change = HasOneLike(before, finding) ? Change::kBoth
                     : IsJudged(before)          ? Change::kNew
                                                 : Change::kUnknown;
    finding.fails = finding.fails && finding.change != Change::kBoth;
  }
  for (Finding finding : before.findings) {
    if (HasOneLike(unmarked, finding)) continue;
    finding.change = IsJudged(unmarked) ? Change::kFixed : Change::kUnknown;
    finding.fails = false;
    finding.Remark("it shows with torch " + other_torch);
    now.findings.push_back(std::move(finding));
  }
  if (IsJudged(before) || !IsJudged(now)) return;
  now.not_compared.push_back(fmt::format("with torch {}: {}", other_torch, before.why));
  now.is_cut_short = true;
}

// The other interpreter runs every call eagerly, and is judged as a backend would be.
void CompareEagerRuns(const Script& script, const CheckSettings& settings, pool::Worker& current,
                      pool::Worker& other, Case& now) {
  triage::Trials trials(current, other);
  triage::TrialSettings request{.run = RunOf(script, settings)};
  request.run.pipeline = protocol::Pipeline::Parse("aot_eager");
  const protocol::RecordReply& eager = trials.Record(request);
  request.eager_events.resize(eager.calls + eager.backward_events.size());
  std::iota(request.eager_events.begin(), request.eager_events.end(), 0);
  const triage::Trial trial = trials.Run(request);
  const std::string& other_torch = other.facts().at("torch");
  if (trial.judgement.findings.empty() && trial.judgement.inconclusive.empty()) return;
  // torch's own objects keep other things in each version.
  const auto is_shown = [](const oracles::Evidence& each) {
    return each.symptom == oracles::Symptom::kValue || each.IsError() ||
           each.Concerns(oracles::Concern::kResults);
  };
  const auto shown = std::ranges::find_if(trial.judgement.findings, is_shown);
  if (shown == trial.judgement.findings.end() || !trials.Run(request).Shows(*shown)) {
    const std::vector<oracles::Evidence>& found = trial.judgement.findings;
    now.not_compared.push_back(
        fmt::format("eager mode with that of torch {}: {}", other_torch,
                    found.empty() ? trial.judgement.inconclusive : found.front().title));
    return;
  }
  const std::string title = ReplaceAll(shown->title, "when compiled", "with torch " + other_torch);
  Finding finding{.title = "eager mode itself changes: " + title,
                  .evidence = *shown,
                  .script = script.name,
                  .is_confirmed = true,
                  .change = Change::kNew};
  finding.evidence.site.backend.clear();
  finding.id = AcceptedIdOfPlace(finding, script, settings.known.accepted());
  if (finding.id.empty()) finding.id = IdOfDifference(finding, script);
  finding.Remark(fmt::format("nothing is compiled: `eager` is torch {}, and `compiled` is torch {}",
                             current.facts().at("torch"), other_torch));
  finding.fails = !settings.known.Accept(finding);
  settings.known.Tolerate(finding);
  now.findings.push_back(std::move(finding));
  now.verdict = Verdict::kDiffer;
}

}  // namespace

Case CheckAgainst(const Script& script, const CheckSettings& settings, pool::Worker& current,
                  pool::Worker& other) {
  // A finding that both have keeps the files of the current interpreter.
  const Case before = Check(script, settings, other);
  Case now = Check(script, settings, current);
  now.seconds += before.seconds;
  MarkChanges(now, before, other.facts().at("torch"));
  if (IsJudged(before) && IsJudged(now)) CompareEagerRuns(script, settings, current, other, now);
  return now;
}

}  // namespace branchsmith::check
