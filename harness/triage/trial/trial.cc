#include "harness/triage/trial/trial.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "harness/protocol/contracts.h"
#include "harness/protocol/pipeline.h"
#include "harness/records.h"
#include "harness/triage/trial/fallback.h"
#include "harness/triage/trial/notebook.h"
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
constexpr std::size_t kMostRefusals = 16;
// The second eager run repeats each operator several times, in float64.
constexpr double kJudgeSlowdown = 20;
// Not round, so that none is a threshold in the script, and exact in bfloat16 on either side of
// 1/2.
constexpr std::array kPinnedQuantiles = {1 / 256.0, 79 / 256.0, 177 / 256.0, 255 / 256.0};
constexpr double kLeastRetryTimeout = 120;
// Files of clock readings and entropy. The second eager run gets only those that the compiled run
// took. Where Dynamo draws its own, as for `random.Random()`, two eager runs then differ as well.
constexpr const char* kReadings = "readings";
constexpr const char* kTakenReadings = "readings-taken";
constexpr const char* kLacksInput =
    "it reads stdin, which is empty unless you give a file with `< FILE`";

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
  judgement.inconclusive = "compiled calls come from several threads, whose order can change" +
                           (is_upset ? "" : ": " + judgement.inconclusive);
}

// The call that an event is or follows, and whether it is a backward pass.
std::pair<int, bool> CallAt(const protocol::RecordReply& eager, int event) {
  const auto& backward = eager.backward_events;
  const auto passes = std::ranges::upper_bound(backward, event) - backward.begin();
  return {event + 1 - static_cast<int>(passes), std::ranges::binary_search(backward, event)};
}

// The first process's has this name, and each other process adds to it.
bool HasCandidates(const fs::path& file) {
  return std::ranges::any_of(fs::directory_iterator(file.parent_path()), [&](const auto& each) {
    return each.path().filename().string().starts_with(file.filename().string()) &&
           !fs::is_empty(each);
  });
}

void RemoveFilesOfAllProcesses(const fs::path& file) {
  for (const fs::path& each :
       std::vector<fs::path>(fs::directory_iterator(file.parent_path()), {})) {
    if (each.filename().string().starts_with(file.filename().string())) fs::remove(each);
  }
}

bool IsRefused(const protocol::ScriptRun& run, const oracles::Frame& frame) {
  const auto events = run.refused.find(frame.site.process);
  return events != run.refused.end() && std::ranges::count(events->second, frame.event) > 0;
}

bool HasGoneWrong(const oracles::Judgement& judgement) {
  return !judgement.findings.empty() || judgement.halt == Halt::kOutOfStep;
}

// A harmless difference that could not be undone may be the cause of whatever has gone wrong since.
std::vector<int> PartingEvents(const oracles::Judgement& judgement) {
  std::vector<int> events =
      HasGoneWrong(judgement) ? judgement.unaligned_events : std::vector<int>();
  if (judgement.parted_at >= 0) events.push_back(judgement.parted_at);
  return events;
}

// The name of a compiled function none of whose results was compared; empty if there is none.
std::string FindUncomparedFunction(const oracles::Judgement& judgement) {
  for (const oracles::CallCount& count : judgement.calls) {
    if (std::ranges::count(judgement.uncompared_calls, count.function,
                           &oracles::UncomparedCall::function) >= count.calls) {
      return count.function;
    }
  }
  return {};
}

// To two digits.
double RoundedUp(double resolution) {
  if (resolution <= 0) return resolution;
  const double unit = std::pow(10, std::floor(std::log10(resolution)) - 1);
  return std::stod(fmt::format("{:.1e}", std::ceil(resolution / unit) * unit));
}

std::string EagerFailure(const protocol::RecordReply& eager) {
  const std::string place =
      eager.error_site.line > 0
          ? fmt::format(" at {}:{}", Displayed(eager.error_site.file), eager.error_site.line)
          : "";
  const std::string cell = CellOf(eager.error_site, eager.source);
  return fmt::format("fails eagerly{}{}: {}: {}{}", place, cell.empty() ? "" : " in " + cell,
                     eager.raised.type, eager.raised.message,
                     eager.lacked_input ? std::string("; ") + kLacksInput : "");
}

}  // namespace

std::string Trial::NameOfEvent(int event) const {
  const auto [call, is_backward] = CallAt(eager, event);
  return oracles::CallName(call, is_backward);
}

bool Trial::Shows(const Evidence& evidence) const {
  return std::ranges::any_of(judgement.findings, [&](const Evidence& found) {
    return found.event == evidence.event && found.title == evidence.title;
  });
}

bool Trial::Passes(int event) const {
  if (!judgement.findings.empty()) return judgement.findings.front().event > event;
  return judgement.inconclusive.empty() && compiled.IsDone() && eager.raised.type.empty();
}

Case Trial::Summary() const {
  Case summary{.calls = eager.calls,
               .graphs = graphs,
               .explained = judgement.explained,
               .not_compared = judgement.not_compared,
               .backend_work = compiled.backend_work,
               .backends = eager.backends,
               .uses_gpu = eager.uses_gpu};
  for (const oracles::CallCount& count : judgement.calls) summary.compared_calls += count.calls;
  const bool has_lost_calls = eager.processes > 0 && summary.compared_calls != eager.calls;
  for (oracles::Explanation& explanation : summary.explained)
    std::tie(explanation.call, explanation.is_backward) = CallAt(eager, explanation.event);
  std::ranges::copy(eager.unobserved, std::back_inserter(summary.not_compared));
  summary.compared_calls -= static_cast<int>(judgement.uncompared_calls.size());
  summary.resolution = RoundedUp(judgement.resolution);
  if (compiled.uses_aten) summary.backends.emplace_back("aot_eager");
  if (compiled.uses_inductor) summary.backends.emplace_back("inductor");
  summary.notes = eager.notes;
  if (eager.lacked_input && eager.raised.type.empty()) summary.notes.emplace_back(kLacksInput);
  std::set<std::string> at_limit;
  for (const oracles::Frame& frame : compiled.frames) {
    if (frame.outcome == oracles::FrameOutcome::kFailed && judgement.findings.empty() &&
        !IsRefused(settings.run, frame) && judgement.inconclusive.empty()) {
      const std::string omission = frame.name + ", which failed to compile";
      if (std::ranges::count(summary.not_compared, omission) == 0)
        summary.not_compared.push_back(omission);
    }
    if (frame.outcome != oracles::FrameOutcome::kLimit || !at_limit.insert(frame.name).second)
      continue;
    summary.notes.push_back(
        fmt::format("{} hit the recompile limit in call {}: from then on new inputs run eagerly{}",
                    frame.name, frame.site.CallAt(frame.event),
                    frame.failed_guards.empty() ? "" : "; guard: " + frame.failed_guards.front()));
  }
  const auto conclude = [&](Verdict verdict, std::string why) {
    summary.verdict = verdict;
    summary.why = std::move(why);
  };
  if (!judgement.findings.empty()) {
    conclude(Verdict::kDiffer, "");
  } else if (eager.status == Status::kCrashed && eager.exit_status != 0) {
    conclude(Verdict::kInvalid, judgement.inconclusive);
  } else if (!eager.raised.type.empty() && eager.obstacle.inconclusive.empty()) {
    conclude(Verdict::kInvalid, EagerFailure(eager));
  } else if (!judgement.inconclusive.empty()) {
    conclude(Verdict::kInconclusive, judgement.inconclusive);
    if (judgement.halt == Halt::kDeclined)
      summary.declined = judgement.declined.empty() ? kNoReason : judgement.declined;
  } else if (!eager.unobserved.empty()) {
    conclude(Verdict::kInconclusive,
             "there is nothing to compare with " + eager.unobserved.front());
  } else if (has_lost_calls) {
    conclude(Verdict::kInconclusive, "its processes make other calls when it is compiled");
  } else if (compiled.frames.empty() && compiled.exported == 0 && settings.eager_events.empty()) {
    conclude(Verdict::kNotCompiled,
             eager.calls == 0 ? "it never calls compiled code" : "Dynamo never tried a frame");
  } else if (const std::string name = FindUncomparedFunction(judgement); !name.empty()) {
    conclude(Verdict::kInconclusive, "no result of " + name + " could be compared");
  } else if (compiled.backend_work.HasOnlyFallenBack()) {
    conclude(Verdict::kInconclusive, "the backend ran none of the graphs itself");
  } else if (!self_test_warning.empty()) {
    conclude(Verdict::kInconclusive, "no difference was seen, but " + self_test_warning);
  } else if (settings.eager_events.empty() && judgement.explained.empty() &&
             !compiled.frames.empty() && settings.run.refused.empty() &&
             std::ranges::count(compiled.frames, oracles::FrameOutcome::kFailed,
                                &oracles::Frame::outcome) == std::ssize(compiled.frames)) {
    conclude(Verdict::kInconclusive,
             "every frame failed to compile, and the errors were suppressed");
  } else if (graphs == 0 && settings.eager_events.empty()) {
    summary.notes.emplace_back("no graph was captured, so everything ran eagerly");
  }
  return summary;
}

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

Trial Trials::WithWarmStart(Trial trial) {
  if (!trial.settings.is_as_shipped || trial.settings.needs_warm_cache ||
      !trial.compiled.has_filled_cache || !trial.Agrees())
    return trial;
  TrialSettings settings = trial.settings;
  settings.needs_warm_cache = true;
  // The resolution is known, and needs no second eager run.
  settings.measures = false;
  Trial warm = RunOnce(settings);
  return warm.judgement.findings.empty() ? trial : warm;
}

Trial Trials::WithRefusals(Trial trial) {
  for (std::size_t retries = 0;; ++retries) {
    TrialSettings settings = trial.settings;
    // After a refusal the script may go another way, so only the first one is certain. Nothing
    // depends on a call that --explore has added.
    std::map<std::string, int> refusals = trial.compiled.refusals;
    const int explored = settings.run.explore_at;
    std::erase_if(refusals,
                  [&](const auto& each) { return explored >= 0 && each.second >= explored; });
    if (refusals.empty()) return trial;
    if (retries == kMostRefusals) {
      trial.judgement.findings.clear();
      trial.judgement.GiveUp("too many of its calls are refused");
      return trial;
    }
    for (const auto& [process, event] : refusals) settings.run.refused[process].push_back(event);
    Trial refused = RunOnce(settings);
    // If the script does not expect torch's refusal, the comparison has already said so.
    if (!refused.eager.raised.type.empty() && !trial.judgement.inconclusive.empty()) return trial;
    trial = std::move(refused);
  }
}

Trial Trials::WithOwnGenerator(Trial trial) {
  const auto has_own = [](const std::string& backend) {
    return Pipeline::Parse(backend).target.has_own_generator;
  };
  const bool could_differ =
      trial.compiled.judgement.has_drawn &&
      (trial.compiled.uses_inductor || std::ranges::any_of(trial.eager.backends, has_own));
  if (!trial.settings.is_as_shipped || trial.settings.run.has_own_generator || !could_differ ||
      !trial.Agrees())
    return trial;
  TrialSettings settings = trial.settings;
  settings.run.has_own_generator = true;
  Trial own = Run(settings);
  if (!own.Agrees()) return own;
  oracles::Judgement& judgement = trial.judgement;
  judgement.resolution = std::max(judgement.resolution, own.judgement.resolution);
  for (const std::string& omission : own.judgement.not_compared) {
    if (std::ranges::count(judgement.not_compared, omission) == 0)
      judgement.not_compared.push_back(omission + ", under Inductor's own generator");
  }
  for (oracles::Explanation& explanation : judgement.explained) {
    if (explanation.rule == oracles::kOwnGenerator)
      explanation.detail = "Inductor has its own generator, and agrees with that and with eager's";
  }
  return trial;
}

Trial Trials::WithPinnedDraws(Trial trial) {
  if (!trial.has_unread_draws || !trial.judgement.findings.empty() ||
      trial.settings.pinned_quantile > 0)
    return trial;
  TrialSettings settings = trial.settings;
  for (const double quantile : kPinnedQuantiles) {
    settings.pinned_quantile = quantile;
    Trial pinned = RunOnce(settings);
    // A loop that draws until it is content may never end.
    if (!pinned.judgement.findings.empty() && !pinned.judgement.findings.front().IsError() &&
        pinned.compiled.IsDone())
      return pinned;
  }
  trial.judgement.not_compared.emplace_back(
      "which random number the backend uses for which element");
  return trial;
}

// That a script sees the other of the two is documented. That an optimizer then moves a weight is
// not.
Trial Trials::WithZeroGradientsTried(Trial trial) {
  oracles::Judgement& judgement = trial.judgement;
  const auto cause =
      std::ranges::find(judgement.explained, oracles::kZeroGradient, &oracles::Explanation::rule);
  if (!HasGoneWrong(judgement) || cause == judgement.explained.end() ||
      trial.settings.aligns_zero_gradients)
    return trial;
  TrialSettings settings = trial.settings;
  settings.aligns_zero_gradients = true;
  Trial aligned = RunOnce(settings);
  if (judgement.findings.empty()) return aligned;
  Evidence& first = judgement.findings.front();
  if (!first.Concerns(oracles::Concern::kState) || aligned.Shows(first)) return aligned;
  first.changes.push_back(cause->detail);
  judgement.explained.erase(cause);
  return trial;
}

// Draining moves a generator's work into the call, so it gets a trial of its own, after the script
// has been compared as it is written.
Trial Trials::WithDrainedIterators(Trial trial) {
  const std::vector<oracles::LazyIterator> lazy = trial.compiled.judgement.lazy_iterators;
  if (lazy.empty()) return trial;
  std::vector<oracles::LazyIterator> left = lazy;
  if (trial.Passes(lazy.back().event) && trial.judgement.findings.empty()) {
    TrialSettings settings = trial.settings;
    settings.run.drained.insert(settings.run.drained.end(), lazy.begin(), lazy.end());
    Trial drained = RunOnce(settings);
    if (!drained.judgement.findings.empty()) return drained;
    if (drained.Passes(lazy.back().event)) {
      trial.judgement.explained = drained.judgement.explained;
      trial.judgement.not_compared = drained.judgement.not_compared;
      left = drained.compiled.judgement.lazy_iterators;
    }
  }
  for (const oracles::LazyIterator& iterator : left) {
    const std::string omission = iterator.path + ": what this iterator yields";
    if (std::ranges::count(trial.judgement.not_compared, omission) == 0)
      trial.judgement.not_compared.push_back(omission);
  }
  return trial;
}

void Trials::ShareReadings(protocol::ScriptRun& run) {
  const fs::path log = worker_.folder() / kReadings;
  if (!recorded_ || recorded_->script != run.script) {
    RemoveFilesOfAllProcesses(log);
    shares_readings_ = true;
  }
  run.replays = run.fresh && shares_readings_ ? log : "";
}

bool Trials::HasReadings() const {
  return recorded_ && !recorded_->replays.empty() && fs::exists(recorded_->replays) &&
         !fs::is_empty(recorded_->replays);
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
                                   .guards_memory = settings.guards_memory,
                                   .pinned_quantile = settings.pinned_quantile};
  if (!request.run.replays.empty()) request.run.logs = worker_.folder() / kTakenReadings;
  if (request.run.has_processes) {
    RemoveFilesOfAllProcesses(request.candidates);
  } else {
    fs::remove(request.candidates);
  }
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
  if (request.run.has_processes
          ? HasCandidates(request.candidates)
          : fs::exists(request.candidates) && !fs::is_empty(request.candidates))
    Judge(trial);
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
  protocol::JudgeRequest request{.run = trial.settings.run,
                                 .trace = worker_.folder() / "trace",
                                 .candidates = worker_.folder() / "candidates",
                                 .promises = PromisesOf(trial),
                                 .seed = trial.settings.seed,
                                 .has_threads = trial.eager.threads > 1};
  if (!request.run.replays.empty()) request.run.replays = worker_.folder() / kTakenReadings;
  request.run.timeout *= kJudgeSlowdown;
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
