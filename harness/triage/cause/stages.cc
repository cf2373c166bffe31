#include "harness/triage/cause/stages.h"

#include <algorithm>

#include "harness/protocol/pipeline.h"
#include "harness/triage/trial/confirm.h"

namespace branchsmith::triage {
namespace {

constexpr int kMostObstacles = 4;
constexpr const char* kInductorsLowering = "aot_eager_decomp_partition";

// False only if a run with these settings gets to the event and is not wrong there in that way. A
// backend must not be blamed because another bug kept the stage_run without it from getting that far.
bool MayShow(Trials& trials, pool::Request settings, const oracles::Evidence& evidence) {
  settings.marked = settings.marked && evidence.Concerns(oracles::Concern::kBreaks);
  for (int round = 0; round < kMostObstacles; ++round) {
    const std::vector<oracles::Evidence> found = trials.Run(settings).judgement.findings;
    if (found.empty() || found.front().event > evidence.event) return false;
    if (found.front().event == evidence.event) {
      return std::ranges::any_of(found, [&](const oracles::Evidence& each) {
        // An error leaves no values to compare.
        return evidence.IsError()
                   ? each.title == evidence.title
                   : each.oracle == evidence.oracle || each.IsError();
      });
    }
    // Run eagerly, the call would leave this stage no backward pass to get wrong.
    if (CallOf(found.front()) == CallOf(evidence)) return true;
    settings.eager_events.push_back(CallOf(found.front()));
  }
  return !evidence.IsError();
}

// The stages of a pipeline in the order in which it goes through them, each with what runs it
// alone.
std::vector<StageRun> PathOf(const std::string& tested, const Trial& trial) {
  const pool::Reply& compiled = trial.compiled;
  const protocol::Pipeline pipeline = protocol::Pipeline::Parse(tested);
  const std::string& backend = pipeline.backend;
  std::vector<StageRun> path = {{"capture", "eager"}};
  if (!pipeline.steps.empty()) {
    path.push_back({"split", pipeline.Before("eager")});
  } else if (compiled.backend_work.submodules > 0 || backend == "thunder") {
    path.push_back({"split", "until-split | " + trial.settings.backend});
  }
  if (backend == "eager") return path;
  if (backend == "aot_eager" || backend == kInductorsLowering) {
    path.push_back({"aten", tested});
    return path;
  }
  const bool is_inductor = pipeline.IsInductor();
  if (is_inductor || compiled.uses_aten) {
    path.push_back({"aten", pipeline.Before(is_inductor ? kInductorsLowering : "aot_eager")});
  }
  path.push_back({"backend", tested});
  return path;
}

}  // namespace

std::vector<StageRun> Locate(Trials& trials, const Trial& trial) {
  const oracles::Evidence& evidence = trial.judgement.findings.front();
  std::vector<StageRun> stages = PathOf(evidence.site.backend, trial);
  for (StageRun& stage_run : stages) {
    pool::Request settings = trial.settings;
    settings.backend = stage_run.backend;
    stage_run.differs = &stage_run == &stages.back() || MayShow(trials, settings, evidence);
    if (stage_run.differs || !stage_run.backend.ends_with(kInductorsLowering)) continue;
    // Like Inductor, and unlike that one, this keeps writes to the inputs inside the graph.
    settings.backend = protocol::Pipeline::Parse(stage_run.backend).Before("aot_eager");
    if (MayShow(trials, settings, evidence)) stage_run = {stage_run.stage, settings.backend, true};
  }
  return stages;
}

const StageRun& EarliestOf(const std::vector<StageRun>& stages) {
  return *std::ranges::find(stages, true, &StageRun::differs);
}

}  // namespace branchsmith::triage
