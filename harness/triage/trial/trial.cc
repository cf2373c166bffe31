#include "harness/triage/trial/trial.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

#include "harness/protocol/contracts.h"
#include "harness/protocol/pipeline.h"
#include "harness/records.h"
#include "harness/triage/trial/fallback.h"
#include "harness/triage/trial/second_run.h"
#include "oracles/errors/errors.h"
#include "oracles/oracle.h"

namespace branchsmith::triage {
namespace {

using oracles::Evidence;
using oracles::Halt;
using protocol::Pipeline;
using protocol::Status;

constexpr std::size_t kMostEagerRetries = 8;
// The second eager run repeats each operator several times, in float64.
constexpr double kJudgeSlowdown = 20;
constexpr double kLeastRetryTimeout = 120;
// Files of clock readings and entropy. The second eager run gets only those that the compiled run
// took. Where Dynamo draws its own, as for `random.Random()`, two eager runs then differ as well.
constexpr const char* kReadings = "readings";
constexpr const char* kTakenReadings = "readings-taken";

// If the script chooses its own backend, it may be any, so list what each one promises.
std::vector<oracles::Promises> PromisesOf(const Trial& trial) {
  const Pipeline& tested = trial.settings.run.pipeline;
  const bool is_scripts_own = tested.target.name.empty();
  std::vector<oracles::Promises> promises;
  for (const protocol::Target& own : protocol::BuiltInTargets()) {
    if (own.is_front_end) promises.push_back(Pipeline::Parse(own.name).Promises());
    if (!own.is_front_end && is_scripts_own)
      promises.push_back(tested.WithTarget(own.name).Promises());
  }
  if (!is_scripts_own) {
    promises.push_back(tested.Promises());
    return promises;
  }
  for (const std::string& name : protocol::ProjectsBackends())
    promises.push_back(tested.WithTarget(name).Promises());
  return promises;
}

std::vector<std::string> WatchedBackends(const Trial& trial) {
  const Pipeline& tested = trial.settings.run.pipeline;
  if (tested.MayFallBack()) return {tested.text};
  std::vector<std::string> watched;
  for (const oracles::Promises& each : PromisesOf(trial)) {
    if (each.contract.own_kernels) watched.push_back(each.backend);
  }
  return watched;
}

// What a compiled run that did not come to its end amounts to.
void JudgeAbruptEnd(Trial& trial, double timeout) {
  const protocol::Ending& compiled = trial.compiled;
  const bool is_slow_interpreter =
      compiled.is_busy && Pipeline::Parse(compiled.site.backend).target.is_interpreted;
  if (is_slow_interpreter || compiled.status == Status::kFailed ||
      compiled.status == Status::kKilled || compiled.event < 0) {
    trial.judgement.inconclusive = WhyUnfinished(compiled, "compiled run", timeout);
    return;
  }
  Evidence evidence = compiled.status == Status::kHung ? oracles::DescribeHang(timeout)
                                                       : oracles::DescribeCrash(compiled.how);
  evidence.event = compiled.event;
  evidence.site = compiled.site;
  trial.judgement.findings.push_back(std::move(evidence));
}

void JudgeCapture(Trial& trial) {
  if (!trial.self_test_warning.empty()) return;
  const TrialSettings& settings = trial.settings;
  std::optional<Evidence> evidence = oracles::JudgeRun(
      {settings.run.script, trial.eager.marks, trial.compiled.frames, settings.marked});
  if (evidence) trial.judgement.findings.push_back(*std::move(evidence));
}

// Calls are paired by their order, and each is given its partner's inputs. Where threads race, that
// can upset the script around them.
void ExcuseRacingThreads(Trial& trial) {
  if (trial.eager.threads < 2) return;
  oracles::Judgement& judgement = trial.judgement;
  const bool got_other_inputs = std::ranges::count(judgement.explained, oracles::kAlignedInputs,
                                                   &oracles::Explanation::rule) > 0;
  const bool is_upset = got_other_inputs && !judgement.findings.empty() &&
                        judgement.findings.front().symptom == oracles::Symptom::kRaises &&
                        judgement.findings.front().site.IsEnd();
  if (!is_upset && judgement.halt != Halt::kOutOfStep &&
      judgement.halt != Halt::kEagerRunsEndDifferently)
    return;
  judgement.findings.clear();
  judgement.inconclusive =
      fmt::format("compiled calls come from several threads{}, whose order can change",
                  trial.eager.processes > 0 ? " or the workers of a pool" : "") +
      (is_upset ? "" : ": " + judgement.inconclusive);
}

// The first process's has this name, and each other process adds to it.
std::vector<fs::path> FilesOfAllProcesses(const fs::path& file) {
  std::vector<fs::path> files;
  for (const fs::path& each : fs::directory_iterator(file.parent_path())) {
    if (each.filename().string().starts_with(file.filename().string())) files.push_back(each);
  }
  return files;
}

// A campaign runs many programs of one process, and is spared listing the folder.
std::vector<fs::path> CandidateFilesOf(const protocol::CompareRequest& request) {
  if (request.run.has_processes) return FilesOfAllProcesses(request.candidates);
  return {request.candidates};
}

bool HasContent(const fs::path& file) { return fs::exists(file) && !fs::is_empty(file); }

// A harmless difference that could not be undone may be the cause of whatever has gone wrong since.
std::vector<int> PartingEvents(const oracles::Judgement& judgement) {
  std::vector<int> events =
      HasGoneWrong(judgement) ? judgement.unaligned_events : std::vector<int>();
  if (judgement.parted_at >= 0) events.push_back(judgement.parted_at);
  return events;
}

}  // namespace

Trial Trials::Run(const TrialSettings& settings) {
  const bool is_replayed = recorded_ && recorded_->script == settings.run.script && HasReadings();
  Trial trial = RunOnce(settings);
  // A script may count on new readings, as when it refuses a name that it has used before.
  const bool fails_to_repeat = trial.judgement.halt == Halt::kOutOfStep ||
                               trial.judgement.halt == Halt::kEagerRunsEndDifferently ||
                               (is_replayed && !trial.eager.raised.type.empty());
  if (fails_to_repeat && HasReadings()) {
    shares_readings_ = false;
    trial = RunOnce(settings);
  }
  trial = WithZeroGradientsTried(WithRefusals(std::move(trial)));
  trial = WithDrainedIterators(WithPinnedDraws(std::move(trial)));
  return WithOwnGenerator(WithWarmStart(std::move(trial)));
}

void Trials::ShareReadings(protocol::ScriptRun& run) {
  const fs::path log = worker_.folder() / kReadings;
  if (!recorded_ || recorded_->script != run.script) {
    for (const fs::path& file : FilesOfAllProcesses(log)) fs::remove(file);
    shares_readings_ = true;
  }
  run.replays = run.fresh && shares_readings_ ? log : "";
}

bool Trials::HasReadings() const {
  return recorded_ && !recorded_->replays.empty() && HasContent(recorded_->replays);
}

Trial Trials::RunOnce(TrialSettings settings) {
  ShareReadings(settings.run);
  Trial trial{.settings = settings,
              .eager = Record(settings),
              .self_test_warning = worker_.SelfTestWarning()};
  trial.settings.run.has_processes = trial.eager.processes > 0;
  trial.judgement = trial.eager.obstacle;
  if (!trial.eager.IsDone())
    trial.judgement.GiveUp(WhyUnfinished(trial.eager, "eager run", settings.run.timeout));
  if (trial.eager.calls == 0 || !trial.judgement.inconclusive.empty()) return trial;
  for (const std::string& backend : trial.eager.backends) worker_.Prepare(Pipeline::Parse(backend));

  CompareInStep(trial);
  ExcuseRacingThreads(trial);
  KeepRealFallbacks(trial, worker_);
  return trial;
}

void Trials::CompareInStep(Trial& trial) {
  std::vector<int>& eager_events = trial.settings.eager_events;
  std::vector<int> unjudged = eager_events;
  oracles::Judgement& judgement = trial.judgement;
  oracles::Judgement earlier;  // what the trial knows about the events that now run eagerly
  for (std::size_t retries = 0;; ++retries) {
    Compare(trial);
    const std::vector<int> parting = PartingEvents(judgement);
    if (parting.empty()) break;
    if (retries == kMostEagerRetries) {
      judgement.findings.clear();
      judgement.GiveUp("the sides keep parting for harmless reasons");
      break;
    }
    eager_events.insert(eager_events.end(), parting.begin(), parting.end());
    if (judgement.parted_at >= 0) unjudged.push_back(judgement.parted_at);
    for (const oracles::Explanation& explanation : judgement.explained) {
      if (std::ranges::count(parting, explanation.event) > 0) Tally(earlier.explained, explanation);
    }
    for (const oracles::UncomparedCall& call : judgement.uncompared_calls) {
      if (call.event == judgement.parted_at) earlier.uncompared_calls.push_back(call);
    }
    earlier.resolution = std::max(earlier.resolution, judgement.resolution);
  }
  for (const oracles::Explanation& reason : earlier.explained) Tally(judgement.explained, reason);
  std::ranges::copy(earlier.uncompared_calls, std::back_inserter(judgement.uncompared_calls));
  judgement.resolution = std::max(earlier.resolution, judgement.resolution);
  for (const int event : unjudged) {
    judgement.not_compared.push_back(trial.NameOfEvent(event) +
                                     ", which was run eagerly on both sides to compare the rest");
  }
}

Trial Trials::JudgeAgain(Trial latest, int seed) {
  latest.settings.seed = seed;
  latest.judgement = latest.compiled.judgement;
  Judge(latest);
  return latest;
}

const protocol::RecordReply& Trials::Record(protocol::RecordRequest request) {
  request.trace = worker_.folder() / "trace";
  request.run.patches.clear();
  ShareReadings(request.run);
  request.run.logs = request.run.replays;
  const auto key = [](const protocol::ScriptRun& of) {
    return std::tuple(of.script, of.fresh, of.rules, of.captures_reference, of.explore_at,
                      of.variants, of.replays, of.refused, ToJson(of.drained));
  };
  if (!recorded_ || key(*recorded_) != key(request.run)) {
    eager_ = worker_.Run(request);
    recorded_ = request.run;
  }
  return eager_;
}

void Trials::Compare(Trial& trial) {
  const TrialSettings& settings = trial.settings;
  protocol::CompareRequest request{.run = settings.run,
                                   .marked = settings.marked,
                                   .counts = settings.counts,
                                   .keeps_guards = settings.keeps_guards,
                                   .watched = WatchedBackends(trial),
                                   .trace = worker_.folder() / "trace",
                                   .candidates = worker_.folder() / "candidates",
                                   .promises = PromisesOf(trial),
                                   .eager_events = settings.eager_events,
                                   .cold_events = settings.cold_events,
                                   .coverage = settings.coverage,
                                   .measures = settings.measures,
                                   .aligns_zero_gradients = settings.aligns_zero_gradients,
                                   .ignores_strides = settings.ignores_strides,
                                   .guards_memory = settings.guards_memory,
                                   .pinned_quantile = settings.pinned_quantile};
  if (!request.run.replays.empty()) request.run.logs = worker_.folder() / kTakenReadings;
  for (const fs::path& file : CandidateFilesOf(request)) fs::remove(file);
  trial.compiled = compiling_.Run(request);
  // A slow compiler is not a hang.
  if (trial.compiled.is_busy) {
    request.run.timeout = std::max(2 * request.run.timeout, kLeastRetryTimeout);
    trial.compiled = compiling_.Run(request);
  }
  int graphs = trial.compiled.exported;
  for (const oracles::Frame& frame : trial.compiled.frames) graphs += frame.graphs;
  trial.graphs = std::max(trial.graphs, graphs);

  oracles::Judgement& judgement = trial.judgement = trial.compiled.judgement;
  if (!trial.compiled.obstacle.inconclusive.empty()) {
    judgement = trial.compiled.obstacle;
    return;
  }
  if (std::ranges::any_of(CandidateFilesOf(request), HasContent)) Judge(trial);
  if (request.run.has_processes && !trial.compiled.IsDone())
    std::erase_if(judgement.findings, protocol::IsKnockOn);
  if (!judgement.findings.empty() || !judgement.inconclusive.empty() || judgement.parted_at >= 0)
    return;
  if (trial.compiled.IsDone()) {
    JudgeCapture(trial);
  } else {
    JudgeAbruptEnd(trial, request.run.timeout);
  }
}

void Trials::Judge(Trial& trial) {
  protocol::JudgeRequest request{
      .run = trial.settings.run,
      .trace = worker_.folder() / "trace",
      .candidates = worker_.folder() / "candidates",
      .promises = PromisesOf(trial),
      .seed = trial.settings.seed,
      .has_threads = trial.eager.threads > 1,
      // It takes time, so it waits until a difference is confirmed.
      .spoils_freed_memory = trial.settings.run.fresh && trial.settings.seed > 1};
  if (!request.run.replays.empty()) request.run.replays = worker_.folder() / kTakenReadings;
  request.run.timeout *= kJudgeSlowdown;
  request.run.patches.clear();
  auto [second, is_by_range] =
      trial.compiled.judgement.has_other_draws
          ? JudgeWithBackendsDraws(request, trial.settings.pinned_quantile > 0, worker_)
          : DrawsJudged{RunJudge(request, worker_)};
  trial.has_unread_draws = is_by_range;
  oracles::Judgement& judgement = trial.judgement;
  judgement.resolution = second.resolution;
  // If it ran only to measure, nothing else depends on how far it got.
  if (trial.compiled.IsDone() && judgement.candidates == 0) return;
  judgement.unaligned_events = second.unaligned_events;
  judgement.uncompared_calls = second.uncompared_calls;
  for (const std::string& omission : second.not_compared) {
    if (std::ranges::count(judgement.not_compared, omission) == 0)
      judgement.not_compared.push_back(omission);
  }
  // The second eager run's result is about an earlier event than whatever stopped the compiled run.
  if (!second.findings.empty() || !second.inconclusive.empty() || second.parted_at >= 0) {
    judgement.findings = second.findings;
    judgement.GiveUp(second.inconclusive, second.halt);
    judgement.parted_at = second.parted_at;
    const int last = second.findings.empty() ? second.parted_at : second.findings.front().event;
    std::erase_if(judgement.explained,
                  [&](const auto& explained) { return explained.event > last; });
  }
  // A difference that needed float64 says more than one in the last bits.
  std::swap(judgement.explained, second.explained);
  for (const oracles::Explanation& explained : second.explained)
    Tally(judgement.explained, explained);
}

}  // namespace branchsmith::triage
