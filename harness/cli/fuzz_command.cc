#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <functional>
#include <limits>
#include <mutex>

#include "generators/build/variety.h"
#include "generators/generate.h"
#include "harness/cli/campaign_run.h"
#include "harness/error.h"
#include "harness/fuzz/catalogue.h"
#include "harness/fuzz/guided.h"
#include "harness/fuzz/runner.h"
#include "harness/report/console.h"
#include "harness/report/text.h"

namespace branchsmith::cli {
namespace {

bool IsGuided(const Options& options) {
  // A number of runs asks for the same programs every time, whatever the corpus and the timing.
  const bool is_asked_for = options.guided.value_or(!options.runs) && !options.minimize;
  if (!is_asked_for || fuzz::CanGuide()) return is_asked_for;
  report::Console(options.json).Notice("this build has no libFuzzer, so the search is unguided");
  return false;
}

class Fuzzer {
 public:
  explicit Fuzzer(const Options& options)
      : options_(options),
        is_guided_(IsGuided(options)),
        shard_(fuzz::Shard::Parse(options.shard)),
        run_(options, PolicyOf(options),
             {options.out, SearchOf(options), shard_, options.seed, options.runs, is_guided_},
             options.minimize ? pool::Facts()
                              : pool::Facts{{"search", is_guided_ ? "guided" : "unguided"}}),
        console_(run_.console()),
        campaign_(run_.campaign()),
        corpus_(options.out, options.pipeline.text),
        runs_(shard_.ShareOf(options.runs.value_or(std::numeric_limits<std::uint64_t>::max()))),
        seconds_(options.seconds.value_or(options.runs ? std::numeric_limits<double>::infinity()
                                                       : kDefaultFuzzSeconds)) {}

  int WorkOff() {
    triage::Results results = run_.OnWorkers(options_.jobs, [](auto&, const auto&) {});
    if (results.cases.empty()) console_.Notice("no difference of this campaign waits for triage");
    const int status = console_.Finish(results);
    return results.cases.empty() && status == 2 && !results.is_unfinished ? 0 : status;
  }

  int Search() {
    if (is_guided_) {
      const std::size_t stored = corpus_.Read(console_.Notifier()).size();
      if (stored > 0) console_.Notice(fmt::format("going on from a corpus of {} programs", stored));
    }
    triage::Results results = run_.OnWorkers(runs_, std::bind_front(&Fuzzer::SearchOn, this));
    if (is_guided_) results.counts["corpus"] = corpus_.Read([](const auto&) {}).size();
    return console_.Finish(results);
  }

  int Minimize() {
    const std::vector<fuzz::SearchCorpus::Entry> entries = corpus_.Read(console_.Notifier());
    if (entries.empty()) throw Error("there is no corpus in " + Displayed(corpus_.Programs()));
    // Empty for a program that did not agree, which is kept.
    std::vector<fuzz::Features> features(entries.size());
    std::atomic<std::size_t> next = 0;
    triage::Results results =
        run_.OnWorkers(entries.size(), [&](auto& worker, const auto& should_stop) {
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
  static bool HasLineFeedback(const pool::Worker& worker) {
    const std::string& version = worker.facts().at("python");
    return std::stoi(version.substr(version.find('.') + 1)) >= 12;
  }

  void SearchOn(pool::Worker& worker, const ShouldStop& should_stop) {
    const fuzz::FuzzSettings& settings = campaign_.settings();
    const generators::Probe probe = fuzz::ProbeOn(worker);
    std::call_once(is_started_, [&] {
      console_.Notice(fmt::format("fuzzing the backend {} with seed {}", settings.pipeline.text,
                                  settings.seed));
      if (is_guided_ && !HasLineFeedback(worker)) {
        console_.Notice("lines guide the search only from Python 3.12 on; breaks and guards do");
      }
      policy_ = fuzz::WithCatalogue(WithinContract(settings.policy, options_), worker,
                                    console_.Notifier());
      run_.FindWhoseKernelsRun(worker, policy_.support);
      if (is_guided_) policy_.variety = std::make_shared<generators::Variety>();
      begun_ = run_.resumed();
      run_.StartClock();
    });
    const auto goes_on = [&] {
      run_.TriageIfDue(worker);
      const double share_of_runs = static_cast<double>(begun_) / static_cast<double>(runs_);
      console_.Progress(std::max(run_.Seconds() / seconds_, share_of_runs), campaign_.Tally());
      return run_.Seconds() < seconds_ && !should_stop() && begun_++ < runs_;
    };
    if (is_guided_) return fuzz::SearchGuided(campaign_, corpus_, policy_, probe, worker, goes_on);
    for (fuzz::Batch batch(settings, worker, "new"); goes_on();) {
      do {
        const std::uint64_t index = campaign_.NextIndex();
        batch.Add({.program = Generate({settings.seed, index}, policy_, probe).program,
                   .index = index,
                   .patches = campaign_.Neutralisers()});
      } while (!batch.IsFull() && goes_on());
      while (!batch.IsEmpty() && !should_stop()) campaign_.Run(batch.Take(), "new", worker);
    }
  }

  const Options& options_;
  bool is_guided_;
  fuzz::Shard shard_;
  CampaignRun run_;
  report::Console& console_;
  fuzz::Campaign& campaign_;
  fuzz::SearchCorpus corpus_;
  generators::Policy policy_;  // with the catalogue
  std::uint64_t runs_;
  double seconds_;
  std::once_flag is_started_;
  std::atomic<std::uint64_t> begun_ = 0;
};

}  // namespace

int RunFuzz(const Options& options) {
  if (!options.scheduler.empty()) return RunOnCluster(options);
  Fuzzer fuzzer(options);
  if (options.works_off) return fuzzer.WorkOff();
  return options.minimize ? fuzzer.Minimize() : fuzzer.Search();
}

}  // namespace branchsmith::cli
