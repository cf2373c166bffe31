#include "harness/blame/experiment.h"

#include <algorithm>
#include <utility>

namespace branchsmith::blame {

Experiment::Experiment(triage::Trials& trials, triage::TrialSettings settings,
                       oracles::Evidence evidence)
    : trials_(trials), settings_(std::move(settings)), evidence_(std::move(evidence)) {}

protocol::ScriptRun Experiment::RunOf(const std::string& program) {
  protocol::ScriptRun run = settings_.run;
  if (run.home.empty()) run.home = run.script;
  run.script = worker().folder() / "experiment.py";
  run.module.clear();
  WriteFile(run.script, program);
  return run;
}

Answer Experiment::Ask(const std::string& program) {
  triage::TrialSettings settings = settings_;
  settings.run = RunOf(program);
  trials_.ForgetRecording();
  latest_ = trials_.Run(settings);
  trials_.ForgetRecording();
  if (std::ranges::any_of(latest_.judgement.findings, [&](auto& each) { return IsAlike(each); }))
    return Answer::kShows;
  return latest_.Agrees() ? Answer::kAgrees : Answer::kOther;
}

// In a part of a graph, a wrong gradient may be a wrong result, and a crash a wrong number.
bool Experiment::IsAlike(const oracles::Evidence& other) const {
  if (evidence_.symptom == oracles::Symptom::kDies || other.symptom == oracles::Symptom::kDies)
    return evidence_.symptom == other.symptom || !(evidence_.IsError() && other.IsError());
  if (evidence_.IsAboutValues()) return other.IsAboutValues();
  return other.title == evidence_.title;
}

}  // namespace branchsmith::blame
