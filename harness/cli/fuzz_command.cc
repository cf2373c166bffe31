#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <limits>
#include <mutex>
#include <random>

#include "generators/generate.h"
#include "harness/campaign/guided.h"
#include "harness/campaign/programs.h"
#include "harness/cli/options.h"
#include "harness/error.h"
#include "harness/report/console.h"
#include "harness/report/text.h"

namespace branchsmith::cli {
namespace {

using campaign::Effort;
using Clock = std::chrono::steady_clock;

constexpr double kDefaultSeconds = 60;
constexpr double kProgramTimeout = 20;
// Of a job's time during the search, and again after it. From then on only new symptoms are
// triaged.
constexpr double kTriageShare = 0.2;
// Under a backend, the search is not held up by repeats or by torch's own bugs for this long.
constexpr double kBackendsHeadStartSeconds = 60;
constexpr double kLeastLateTriageSeconds = 20;

double SecondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

class Fuzzer {
 public:
  explicit Fuzzer(const Options& options)
      : options_(options),
        console_(options.json),
        campaign_({.seed = options.seed.value_or(std::random_device()()),
                   .backend = options.backend.empty() ? "eager" : options.backend,
                   .policy = PolicyOf(options),
                   .timeout = options.timeout.value_or(kProgramTimeout),
                   .triages = !options.no_triage,
                   .out = options.out},
                  [&](const auto& found) { console_.Print(report::FindingText(found) + "\n"); }),
        corpus_(options.out, campaign_.settings().backend),
        runs_(options.runs.value_or(std::numeric_limits<std::uint64_t>::max())),
        seconds_(options.seconds.value_or(options.runs ? std::numeric_limits<double>::infinity()
                                                       : kDefaultSeconds)) {}

  int Search() {
    // A number of runs asks for the same programs every time, whatever the corpus and the timing.
    is_guided_ = options_.guided.value_or(!options_.runs);
    if (is_guided_ && !campaign::CanGuide()) {
      console_.Notice("this build has no libFuzzer, so the search is unguided");
      is_guided_ = false;
    }
    if (is_guided_) {
      const std::size_t stored = corpus_.Read(notify_).size();
      if (stored > 0) console_.Notice(fmt::format("going on from a corpus of {} programs", stored));
    }
    triage::Results results = OnWorkers(runs_, [&](pool::Worker& worker, const auto& should_stop) {
      SearchOn(worker, should_stop);
    });
    results.environment["search"] = is_guided_ ? "guided" : "unguided";
    if (is_guided_) results.counts["corpus"] = corpus_.Read([](const auto&) {}).size();
    return console_.Finish(results);
  }

  int Minimize() {
    const std::vector<campaign::SearchCorpus::Entry> entries = corpus_.Read(notify_);
    if (entries.empty()) throw Error("there is no corpus in " + Displayed(corpus_.Programs()));
    // Empty for a program that did not agree, which is kept.
    std::vector<campaign::Features> features(entries.size());
    triage::Results results = OnWorkers(entries.size(), [&](auto& worker, const auto& should_stop) {
      if (!HasLineFeedback(worker)) throw Error("--minimize needs Python 3.12 or later");
      for (std::uint64_t i = 0; !should_stop() && (i = campaign_.NextIndex()) < entries.size();) {
        const triage::Trial trial = campaign_.Run(entries[i].program, i, "all", worker);
        if (trial.Passes(-1) && trial.judgement.findings.empty()) {
          features[i] = campaign::FeaturesOf(trial.compiled);
        }
        console_.Progress(static_cast<double>(i) / static_cast<double>(entries.size()),
                          campaign_.Tally());
      }
    });
    for (const std::size_t needed : campaign::Cover(features)) features[needed].clear();
    std::vector<campaign::SearchCorpus::Entry> dropped;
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
  static bool HasLineFeedback(const pool::Worker& worker) {
    const std::string& version = worker.facts().at("python");
    return std::stoi(version.substr(version.find('.') + 1)) >= 12;
  }

  triage::Results OnWorkers(std::uint64_t programs, const pool::Job& job) {
    const campaign::FuzzSettings& settings = campaign_.settings();
    const pool::Facts facts = pool::OnWorkers(
        static_cast<int>(std::min<std::uint64_t>(options_.jobs, programs)), options_.python,
        settings.backend, notify_, [&](pool::Worker& worker, const auto& should_stop) {
          try {
            job(worker, should_stop);
            FinishTriage(worker, should_stop);
          } catch (const Interrupted&) {
            return;  // What was found so far is still reported.
          }
        });
    campaign_.GiveUpWaiting();
    triage::Results results = campaign_.Results();
    results.environment = facts;
    results.environment["seed"] = std::to_string(settings.seed);
    results.environment["device"] = settings.policy.device;
    return results;
  }

  void FinishTriage(pool::Worker& worker, const std::function<bool()>& should_stop) {
    const Clock::time_point ended = Clock::now();
    const double allowed = std::max(kLeastLateTriageSeconds, kTriageShare * SecondsSince(start_));
    // A number of runs sets no limit on the time.
    const auto effort = [&] {
      return options_.runs || SecondsSince(ended) < allowed ? Effort::kFull : Effort::kQuick;
    };
    while (!should_stop() && campaign_.Triage(worker, effort())) {
      console_.Progress(1, campaign_.Tally() + "; confirming");
    }
  }

  void SearchOn(pool::Worker& worker, const std::function<bool()>& should_stop) {
    const campaign::FuzzSettings& settings = campaign_.settings();
    worker.Run({.role = "prepare", .backend = settings.backend, .fresh = false});
    const generators::Probe probe = campaign::ProbeOn(worker, settings.policy.device);
    // Setting up, which can include building the extension, is not part of the search.
    std::call_once(is_started_, [&] {
      console_.Notice(
          fmt::format("fuzzing the backend {} with seed {}", settings.backend, settings.seed));
      if (is_guided_ && !HasLineFeedback(worker)) {
        console_.Notice("lines guide the search only from Python 3.12 on; breaks and guards do");
      }
      start_ = Clock::now();
    });
    double in_triage = 0;
    const auto goes_on = [&] {
      const Clock::time_point before = Clock::now();
      const double head_start = settings.backend == "eager" ? 0 : kBackendsHeadStartSeconds;
      const bool has_time =
          !settings.triages || in_triage < kTriageShare * (SecondsSince(start_) - head_start);
      campaign_.Triage(worker, has_time ? Effort::kFull : Effort::kUrgent);
      in_triage += SecondsSince(before);
      const double share_of_runs = static_cast<double>(begun_) / static_cast<double>(runs_);
      console_.Progress(std::max(SecondsSince(start_) / seconds_, share_of_runs),
                        campaign_.Tally());
      return SecondsSince(start_) < seconds_ && !should_stop() && begun_++ < runs_;
    };
    if (is_guided_) return campaign::SearchGuided(campaign_, corpus_, probe, worker, goes_on);
    while (goes_on()) {
      const std::uint64_t index = campaign_.NextIndex();
      const generators::Generated made = Generate({settings.seed, index}, settings.policy, probe);
      campaign_.Run(made.program, index, "new", worker);
    }
  }

  const Options& options_;
  report::Console console_;
  pool::Notify notify_ = [this](const std::string& line) { console_.Notice(line); };
  campaign::Campaign campaign_;
  campaign::SearchCorpus corpus_;
  std::uint64_t runs_;
  double seconds_;
  bool is_guided_ = false;
  std::once_flag is_started_;
  Clock::time_point start_ = Clock::now();
  std::atomic<std::uint64_t> begun_ = 0;
};

}  // namespace

int RunFuzz(const Options& options) {
  Fuzzer fuzzer(options);
  return options.minimize ? fuzzer.Minimize() : fuzzer.Search();
}

}  // namespace branchsmith::cli
