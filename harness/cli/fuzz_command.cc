#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <functional>
#include <limits>
#include <mutex>

#include "generators/build/variety.h"
#include "generators/generate.h"
#include "harness/cli/options.h"
#include "harness/error.h"
#include "harness/failed_writes.h"
#include "harness/fuzz/catalogue.h"
#include "harness/fuzz/guided.h"
#include "harness/fuzz/runner.h"
#include "harness/report/console.h"
#include "harness/report/text.h"

namespace branchsmith::cli {
namespace {

using fuzz::TriageScope;
using ShouldStop = std::function<bool()>;

constexpr double kProgramTimeout = 20;
// The share of a job's time for triage. The last one may overrun it; the total stays below a third.
constexpr double kTriageShare = 0.3;
constexpr double kUpstreamShare = 0.1;
// When fuzzing a backend, repeats and torch's own bugs get no triage for this long.
constexpr double kBackendsHeadStartSeconds = 60;
constexpr double kLateTriageSeconds = 20;

class Fuzzer {
 public:
  explicit Fuzzer(const Options& options)
      : options_(options),
        console_(options.json),
        known_(KnownOf(options)),
        is_guided_(IsGuided()),
        shard_(fuzz::Shard::Parse(options.shard)),
        campaign_({.pipeline = options.pipeline,
                   .policy = PolicyOf(options),
                   .timeout = options.timeout.value_or(kProgramTimeout),
                   .triages = !options.no_triage,
                   .out = options.out},
                  {options.out, SearchOf(options), shard_, options.seed, options.runs, is_guided_},
                  known_, [&](const auto& found) { Announce(found); }),
        corpus_(options.out, options.pipeline.text),
        runs_(shard_.ShareOf(options.runs.value_or(std::numeric_limits<std::uint64_t>::max()))),
        seconds_(options.seconds.value_or(options.runs ? std::numeric_limits<double>::infinity()
                                                       : kDefaultFuzzSeconds)) {}

  int Search() {
    if (is_guided_) {
      const std::size_t stored = corpus_.Read(console_.Notifier()).size();
      if (stored > 0) console_.Notice(fmt::format("going on from a corpus of {} programs", stored));
    }
    triage::Results results = OnWorkers(runs_, std::bind_front(&Fuzzer::SearchOn, this));
    if (is_guided_) results.counts["corpus"] = corpus_.Read([](const auto&) {}).size();
    return console_.Finish(results);
  }

  int Minimize() {
    const std::vector<fuzz::SearchCorpus::Entry> entries = corpus_.Read(console_.Notifier());
    if (entries.empty()) throw Error("there is no corpus in " + Displayed(corpus_.Programs()));
    // Empty for a program that did not agree, which is kept.
    std::vector<fuzz::Features> features(entries.size());
    std::atomic<std::size_t> next = 0;
    triage::Results results = OnWorkers(entries.size(), [&](auto& worker, const auto& should_stop) {
      if (!HasLineFeedback(worker)) throw Error("--minimize needs Python 3.12 or later");
      for (std::size_t i = 0; !should_stop() && (i = next++) < entries.size();) {
        fuzz::Batch alone(campaign_.settings(), worker, "all");
        alone.Add({entries[i].program, campaign_.NextIndex()});
        const fuzz::Prepared prepared = alone.Take();
        const triage::Trial trial = campaign_.Run(prepared, "all", worker);
        if (trial.Agrees()) features[i] = fuzz::FeaturesOf(trial.compiled, prepared.lowered);
        console_.Progress(static_cast<double>(i) / static_cast<double>(entries.size()),
                          campaign_.Tally());
      }
    });
    for (const std::size_t needed : fuzz::Cover(features)) features[needed].clear();
    std::vector<fuzz::SearchCorpus::Entry> dropped;
    for (std::size_t i = 0; i < entries.size(); ++i) {
      if (!features[i].empty()) dropped.push_back(entries[i]);
    }
    corpus_.Drop(dropped);
    results.counts["corpus"] = entries.size() - dropped.size();
    console_.Print(
        fmt::format("kept {} of {} programs\n", results.counts["corpus"], entries.size()));
    return console_.Finish(results);
  }

 private:
  bool IsGuided() {
    // A number of runs asks for the same programs every time, whatever the corpus and the timing.
    const bool is_asked_for = options_.guided.value_or(!options_.runs) && !options_.minimize;
    if (!is_asked_for || fuzz::CanGuide()) return is_asked_for;
    console_.Notice("this build has no libFuzzer, so the search is unguided");
    return false;
  }

  void Announce(const triage::Finding& found) {
    // If it could not be stored, this is all that there is of it.
    console_.Print(report::FindingText(found) + "\n" +
                   (found.script.empty() ? found.source + "\n" : ""));
  }

  // The end of a campaign may be hours away.
  void WarnIfNotStored() {
    if (const std::string failure = FirstFailedWrite(); !failure.empty())
      std::call_once(is_warned_, [&] { console_.Notice(failure + "; the search goes on"); });
  }

  static bool HasLineFeedback(const pool::Worker& worker) {
    const std::string& version = worker.facts().at("python");
    return std::stoi(version.substr(version.find('.') + 1)) >= 12;
  }

  triage::Results OnWorkers(std::uint64_t programs, const pool::Job& job) {
    std::atomic<bool> is_interrupted = false;
    jobs_ = static_cast<int>(std::clamp<std::uint64_t>(programs, 1, options_.jobs));
    const auto with_triage = [&](pool::Worker& worker, const ShouldStop& should_stop) {
      try {
        worker.PrepareForMany(options_.pipeline, /*builds_ahead=*/options_.device == "cpu" &&
                                                     !options_.pipeline.HasSteps(),
                              /*confirms=*/!options_.no_triage);
        std::call_once(is_begun_, [&] { Begin(worker); });
        campaign_.Recheck(worker);
        job(worker, should_stop);
        FinishTriage(worker, should_stop);
      } catch (const Interrupted&) {
        is_interrupted = true;  // What was found so far is still reported.
      }
    };
    pool::OnWorkers(jobs_, SetupOf(options_), console_.Notifier(), with_triage);
    if (environment_.empty()) throw Interrupted();
    campaign_.End(!is_interrupted);
    triage::Results results = campaign_.Results();
    results.environment = environment_;
    results.counts["triage_seconds"] = static_cast<std::size_t>(in_triage_ / jobs_);
    return results;
  }

  void Begin(const pool::Worker& worker) {
    const fuzz::FuzzSettings& settings = campaign_.settings();
    pool::Facts facts = worker.facts();
    facts["backend"] = settings.pipeline.text;
    facts["seed"] = std::to_string(settings.seed);
    facts["device"] = settings.policy.device;
    if (!options_.minimize) facts["search"] = is_guided_ ? "guided" : "unguided";
    begun_ = campaign_.Begin(facts);
    environment_ = facts;
    if (begun_ > 0) console_.Notice(fmt::format("resuming after {} programs", begun_.load()));
    if (facts.contains("kernel_builds") && facts.at("kernel_builds") != "batched")
      console_.Notice(
          "kernels cannot be built together with this torch, so the search is several times "
          "slower");
    if (!known_.Covers(facts.at("torch"))) {
      console_.Notice(
          "the known bugs are those of the nearest versions of torch; `check --corpus` "
          "says which this one has fixed");
    }
  }

  bool Triage(pool::Worker& worker, TriageScope scope) {
    const Stopwatch stopwatch;
    const bool has_triaged = campaign_.Triage(worker, scope);
    in_triage_ += stopwatch.Seconds();
    return has_triaged;
  }

  [[nodiscard]] TriageScope AffordableScope(double head_start, TriageScope least) const {
    const double spent = in_triage_ / jobs_;
    const double elapsed = searching_.Seconds() - head_start;
    if (options_.no_triage || spent < kUpstreamShare * elapsed) return TriageScope::kAll;
    return spent < kTriageShare * elapsed ? TriageScope::kNotUpstream : least;
  }

  void FinishTriage(pool::Worker& worker, const ShouldStop& should_stop) {
    const Stopwatch late;
    // A number of runs sets no limit on the time.
    const auto scope = [&] {
      const bool has_time =
          options_.runs || options_.minimize || late.Seconds() < kLateTriageSeconds;
      return has_time ? TriageScope::kAll : AffordableScope(0, TriageScope::kCouldFail);
    };
    while (!should_stop() && Triage(worker, scope())) {
      console_.Progress(1, campaign_.Tally() + "; confirming");
    }
  }

  void SearchOn(pool::Worker& worker, const ShouldStop& should_stop) {
    const fuzz::FuzzSettings& settings = campaign_.settings();
    const generators::Probe probe = fuzz::ProbeOn(worker);
    // Setting up, which can include building the extension, is not part of the search.
    std::call_once(is_started_, [&] {
      console_.Notice(fmt::format("fuzzing the backend {} with seed {}", settings.pipeline.text,
                                  settings.seed));
      if (is_guided_ && !HasLineFeedback(worker)) {
        console_.Notice("lines guide the search only from Python 3.12 on; breaks and guards do");
      }
      policy_ = fuzz::WithCatalogue(settings.policy, worker, console_.Notifier());
      if (is_guided_) policy_.variety = std::make_shared<generators::Variety>();
      searching_ = {};
    });
    const double head_start = settings.pipeline.IsExact() ? 0 : kBackendsHeadStartSeconds;
    const auto goes_on = [&] {
      WarnIfNotStored();
      Triage(worker, AffordableScope(head_start, TriageScope::kUrgent));
      const double share_of_runs = static_cast<double>(begun_) / static_cast<double>(runs_);
      console_.Progress(std::max(searching_.Seconds() / seconds_, share_of_runs),
                        campaign_.Tally());
      return searching_.Seconds() < seconds_ && !should_stop() && begun_++ < runs_;
    };
    if (is_guided_) return fuzz::SearchGuided(campaign_, corpus_, policy_, probe, worker, goes_on);
    for (fuzz::Batch batch(settings, worker, "new"); goes_on();) {
      do {
        const std::uint64_t index = campaign_.NextIndex();
        batch.Add({Generate({settings.seed, index}, policy_, probe).program, index});
      } while (!batch.IsFull() && goes_on());
      while (!batch.IsEmpty() && !should_stop()) campaign_.Run(batch.Take(), "new", worker);
    }
  }

  const Options& options_;
  report::Console console_;
  triage::KnownList known_;
  bool is_guided_;
  fuzz::Shard shard_;
  fuzz::Campaign campaign_;
  fuzz::SearchCorpus corpus_;
  generators::Policy policy_;  // with the catalogue
  std::uint64_t runs_;
  double seconds_;
  int jobs_ = 1;
  pool::Facts environment_;
  std::once_flag is_begun_;
  std::once_flag is_started_;
  std::once_flag is_warned_;
  Stopwatch searching_;
  std::atomic<double> in_triage_ = 0;  // summed over the jobs
  std::atomic<std::uint64_t> begun_ = 0;
};

}  // namespace

int RunFuzz(const Options& options) {
  if (!options.scheduler.empty()) return RunFuzzOnCluster(options);
  Fuzzer fuzzer(options);
  return options.minimize ? fuzzer.Minimize() : fuzzer.Search();
}

}  // namespace branchsmith::cli
