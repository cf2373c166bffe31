#include "harness/triage/cause/reduction.h"

#include <algorithm>

#include "harness/clock.h"
#include "harness/reduce/script.h"
#include "harness/triage/trial/confirm.h"

namespace branchsmith::triage {
namespace {

using reduce::Answer;

// An edit may make a loop endless, so a candidate gets this many times what the original took.
constexpr double kTimeoutFactor = 5;
constexpr double kLeastFreshTimeout = 2;
// A warm child has already imported everything, so it needs less.
constexpr double kLeastWarmTimeout = 0.4;

}  // namespace

Reduction Reduce(const std::string& source, const ReductionGoal& goal, Trials& trials) {
  const Stopwatch stopwatch;
  pool::Worker& worker = trials.worker();
  const reduce::Parser parse = [&](const std::string& text) { return reduce::Parse(text, worker); };
  std::unique_ptr<reduce::Syntax> start = parse(source);
  if (!start) return {};

  TrialSettings settings = goal.settings;
  if (settings.run.fresh) {
    // Preload once; otherwise each of the many forks would import the same modules.
    worker.PrepareForMany(protocol::Pipeline::Parse(goal.backend));
    settings.run.home = settings.run.script;
  }
  settings.run.script = worker.folder() / "candidate.py";
  // Reduction removes comments, and with them the marks, and it renumbers the events.
  settings.marked = settings.branches = settings.counts = false;
  settings.eager_events = settings.cold_events = {};
  protocol::RecordRequest eager{.run = settings.run, .watches_actions = settings.run.fresh};
  const auto record = [&](const std::string& text) -> const protocol::RecordReply& {
    WriteFile(settings.run.script, text);
    trials.ForgetRecording();
    return trials.Record(eager);
  };

  const Stopwatch first_run;
  const protocol::RecordReply& original = record(start->source());
  const std::string original_error = original.raised.type;  // The next run replaces the reply.
  const double least = settings.run.fresh ? kLeastFreshTimeout : kLeastWarmTimeout;
  eager.run.timeout = std::min(eager.run.timeout, least + kTimeoutFactor * first_run.Seconds());
  eager.is_confined = true;
  std::vector<std::string> files;
  for (const auto& [action, file] : original.actions) {
    eager.permitted.push_back(action);
    if (std::ranges::count(files, file) == 0) files.push_back(file);
  }

  if (!goal.may_act && !original.actions.empty()) return {};

  Reduction reduction{.files = std::make_unique<KeptFiles>(files)};
  const auto keep_if_it_differs = [&](const std::string& text) {
    reduction.files->Restore();
    const Trial trial = trials.Run(settings);
    const std::vector<oracles::Evidence>& found = trial.judgement.findings;
    if (found.empty() || !goal.is_same_failure(found.front())) return Answer::kLost;
    if (goal.confirms_steps && Confirm(trials, trial).shown.empty()) return Answer::kLost;
    reduction.steps.push_back({text, found.front(), trial.compiled.frames});
    goal.on_step(text);
    return Answer::kKept;
  };
  if (keep_if_it_differs(start->source()) != Answer::kKept) return {};
  reduction.is_complete = ReduceScript(std::move(start), parse, [&](const std::string& text) {
    if (stopwatch.Seconds() > goal.seconds) return Answer::kOutOfTime;
    reduction.files->Restore();
    const protocol::RecordReply& run = record(text);
    const bool ends_well = run.raised.type.empty() || run.raised.type == original_error;
    return run.IsDone() && run.calls > 0 && ends_well ? keep_if_it_differs(text) : Answer::kRefused;
  });
  trials.ForgetRecording();
  return reduction;
}

int LastThatHolds(int count, const std::function<bool(int)>& holds) {
  if (count == 0 || holds(count - 1)) return count - 1;
  if (count == 1 || !holds(0)) return -1;
  int good = 0;
  bool asked_last = true;
  for (int bad = count - 1; bad - good > 1;) {
    const int middle = (good + bad) / 2;
    asked_last = holds(middle);
    (asked_last ? good : bad) = middle;
  }
  return asked_last || holds(good) ? good : -1;
}

}  // namespace branchsmith::triage
