#include "harness/triage/cause/stages.h"

#include <algorithm>
#include <ranges>

#include "harness/protocol/pipeline.h"
#include "harness/triage/trial/confirm.h"

namespace branchsmith::triage {
namespace {

using protocol::Pipeline;

constexpr int kMostObstacles = 4;
constexpr int kMostRunsOfStage = 16;  // for a difference that shows in some runs only

// It does not differ only if a run reaches the event and is not wrong there in that way. A backend
// must not be blamed because another bug stopped the earlier stage before that event.
StageRun RunStage(Trials& trials, TrialSettings settings, Stage stage,
                  const oracles::Evidence& evidence) {
  StageRun run{stage, settings.run.pipeline.text};
  settings.marked = settings.marked && evidence.Concerns(oracles::Concern::kBreaks);
  for (int round = 0; round < kMostObstacles; ++round) {
    const Trial trial = trials.Run(settings);
    const std::vector<oracles::Evidence>& found = trial.judgement.findings;
    run.passes = trial.Passes(evidence.event);
    if (found.empty() || found.front().event > evidence.event) return run;
    if (found.front().event == evidence.event) {
      run.differs = std::ranges::any_of(found, [&](const oracles::Evidence& each) {
        // An error leaves no values to compare.
        return evidence.IsError() ? each.title == evidence.title
                                  : each.oracle == evidence.oracle || each.IsError();
      });
      if (round == 0) run.found = found;
      return run;
    }
    // Run eagerly, the call would leave this stage no backward pass to get wrong.
    run.differs = CallOf(found.front()) == CallOf(evidence);
    if (run.differs) return run;
    settings.eager_events.push_back(CallOf(found.front()));
  }
  run.differs = !evidence.IsError();
  return run;
}

struct StagePipelines {
  Stage stage;
  std::vector<Pipeline> pipelines;  // each of which stops after that stage
};

// The stages that a pipeline goes through, in order.
std::vector<StagePipelines> PathOf(const Pipeline& tested, const Trial& trial) {
  const protocol::Target& target = tested.target;
  std::vector<StagePipelines> path = {{Stage::kCapture, {Pipeline::Parse("eager")}}};
  // Under the backend `eager`, a package is replaced by the exported program that it was made of.
  if (target.is_front_end && target.stage == Stage::kCapture) return {{Stage::kCapture, {tested}}};
  if (trial.settings.run.pipeline.target.is_front_end)
    path.front().pipelines = {Pipeline::Parse("export")};
  if (target.is_front_end) return {path.front(), {target.stage, {tested}}};
  if (tested.HasSteps()) {
    path.push_back({Stage::kSplit, {tested.WithTarget("eager")}});
  } else if (target.splits || trial.compiled.backend_work.submodules > 0) {
    path.push_back({Stage::kSplit, {trial.settings.run.pipeline.WithStep("until-split", "")}});
  }
  if (target.stage == Stage::kBackend && (!target.lowerings.empty() || trial.compiled.uses_aten)) {
    std::vector<Pipeline>& lowerings = path.emplace_back(StagePipelines{Stage::kAten}).pipelines;
    for (const std::string& name : target.lowerings) lowerings.push_back(tested.WithTarget(name));
    if (lowerings.empty()) lowerings.push_back(tested.WithTarget("aot_eager"));
  }
  if (target.stage != Stage::kCapture) path.push_back({target.stage, {tested}});
  return path;
}

}  // namespace

std::vector<StageRun> Locate(Trials& trials, const Trial& trial) {
  const oracles::Evidence& evidence = trial.judgement.findings.front();
  const std::vector<StagePipelines> path = PathOf(Pipeline::Parse(evidence.site.backend), trial);
  std::vector<StageRun> stages;
  for (const auto& [stage, pipelines] : path) {
    StageRun outcome{stage, pipelines.front().text, /*differs=*/stages.size() + 1 == path.size()};
    TrialSettings settings = trial.settings;
    for (const Pipeline& pipeline : pipelines) {
      settings.run.pipeline = pipeline;
      for (int left = std::min(trial.rate.RunsToShow(), kMostRunsOfStage);
           left > 0 && !outcome.differs; --left) {
        StageRun run = RunStage(trials, settings, stage, evidence);
        outcome.passes = run.passes && !trial.rate.IsIntermittent();
        if (run.differs) outcome = std::move(run);
      }
    }
    stages.push_back(std::move(outcome));
  }
  return stages;
}

Trial AtEarliestStage(Trials& trials, const Trial& trial, const std::vector<StageRun>& stages) {
  if (&EarliestOf(stages) == &stages.back()) return trial;
  TrialSettings settings = trial.settings;
  settings.run.pipeline = Pipeline::Parse(EarliestOf(stages).backend);
  Trial earliest = trials.Run(settings);
  const oracles::Evidence& evidence = trial.judgement.findings.front();
  earliest.rate = trial.rate;
  return earliest.Shows(evidence) && earliest.judgement.findings.front().title == evidence.title
             ? earliest
             : trial;
}

const StageRun& EarliestOf(const std::vector<StageRun>& stages) {
  // The backend `eager` has bugs of its own, which a later stage that passes does not hand on.
  const auto cleared = std::ranges::find(stages | std::views::reverse, true, &StageRun::passes);
  return *std::ranges::find(cleared.base(), stages.end(), true, &StageRun::differs);
}

}  // namespace branchsmith::triage
