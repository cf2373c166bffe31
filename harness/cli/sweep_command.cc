#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <mutex>

#include "harness/cli/campaign_run.h"
#include "harness/error.h"
#include "harness/failed_writes.h"
#include "harness/protocol/contracts.h"
#include "harness/report/formats.h"
#include "harness/report/text.h"
#include "harness/sweep/baseline.h"
#include "harness/sweep/turn_taker.h"

namespace branchsmith::cli {
namespace {

sweep::Selection SelectionOf(const std::vector<std::string>& operators,
                             const std::vector<std::string>& dtypes) {
  sweep::Selection selection;
  for (const std::string& name : operators) selection.operators.insert(Unqualified(name));
  for (const std::string& name : dtypes) selection.dtypes.insert(Unqualified(name));
  return selection;
}

class Sweeper {
 public:
  explicit Sweeper(const Options& options)
      : options_(options),
        shard_(fuzz::Shard::Parse(options.shard)),
        run_(options, {.device = options.device},
             {.out = options.out,
              .search = SearchOf(options),
              .shard = shard_,
              .seed = 0,
              .is_sweep = true,
              .programs_per_index = sweep::kMostSamples},
             {{"search", "sweep"}}),
        sampler_(options.python, run_.console().Notifier()),
        asked_(SelectionOf(options.operators, options.dtypes)),
        neighbours_(run_.campaign().settings()),
        seconds_(options.seconds.value_or(std::numeric_limits<double>::infinity())) {}

  triage::Results Run() {
    const std::size_t turns = PlanTurns(sampler_.operators(), asked_, {}).size();
    return run_.OnWorkers(turns, std::bind_front(&Sweeper::SweepOn, this));
  }

  report::Console& console() { return run_.console(); }

 private:
  // A callable's contract is known only once a worker has loaded it.
  void Start(pool::Worker& worker) {
    const oracles::Contract contract = protocol::ContractOf(options_.pipeline.target.name);
    turns_ =
        PlanTurns(sampler_.operators(), asked_, SelectionOf(contract.operators, contract.dtypes));
    const auto cells = CellsOf(turns_, sampler_.operators());
    run_.campaign().PlanCells(cells);
    for (const std::string& name : SelectionOf(contract.operators, {}).operators) {
      const auto is_it = [&](const auto& listed) { return sweep::NameOf(listed) == name; };
      if (std::ranges::none_of(sampler_.operators(), is_it))
        console().Notice(
            fmt::format("OpInfo has no operator '{}', which the contract names", name));
    }
    console().Notice(fmt::format("sweeping {} with the backend {}",
                                 report::Counted(cells.size(), "operator"),
                                 options_.pipeline.text));
    run_.FindWhoseKernelsRun(worker, WithinContract({}, options_).support);
    run_.StartClock();
  }

  void ShowProgress(std::uint64_t turn) {
    const double seconds = run_.Seconds();
    const auto turns_left =
        static_cast<double>(shard_.ShareOf(turns_.size()) - shard_.ShareOf(turn));
    const double left =
        std::min(seconds_ - seconds, turns_left * seconds / static_cast<double>(++taken_));
    console().Progress(seconds / (seconds + left),
                       fmt::format("{}; {} on {}; {:.0f} {} left", run_.campaign().Tally(),
                                   NameOf(turns_[turn].form), turns_[turn].dtype,
                                   std::ceil(left < 90 ? std::max(left, 0.0) : left / 60),
                                   left < 90 ? "s" : "min"));
  }

  void SweepOn(pool::Worker& worker, const ShouldStop& should_stop) {
    std::call_once(is_started_, [&] { Start(worker); });
    sweep::TurnTaker taker(run_.campaign(), sampler_, neighbours_, turns_, worker);
    for (bool is_over = false; !is_over;) {
      while (!taker.IsFull()) {
        run_.TriageIfDue(worker);
        const std::uint64_t turn = run_.campaign().NextIndex();
        is_over = turn >= turns_.size() || run_.Seconds() >= seconds_ || should_stop();
        if (is_over && turn < turns_.size()) run_.campaign().NoteMoreToDo();
        if (is_over) break;
        taker.Add(turn);
        ShowProgress(turn);
      }
      while (!taker.IsEmpty() && !should_stop()) taker.TakeNext();
    }
  }

  const Options& options_;
  fuzz::Shard shard_;
  CampaignRun run_;
  sweep::Sampler sampler_;
  sweep::Selection asked_;
  sweep::Neighbours neighbours_;
  double seconds_;
  std::vector<sweep::Turn> turns_;
  std::once_flag is_started_;
  std::atomic<std::uint64_t> taken_ = 0;
};

}  // namespace

std::optional<sweep::Baseline> SweepBaselineOf(const Options& options) {
  if (options.update_baseline && options.baseline.empty())
    throw Error("--update-baseline needs --baseline FILE");
  if (options.baseline.empty()) return std::nullopt;
  return sweep::Baseline(options.baseline, /*must_exist=*/!options.update_baseline);
}

int FinishSweep(const Options& options, std::optional<sweep::Baseline> baseline,
                triage::Results& results, report::Console& console) {
  // A merge does not know which operators its sweeps were asked for.
  if (baseline && options.is_sweep) {
    baseline->Expect(SelectionOf(options.operators, options.dtypes),
                     /*is_whole=*/fuzz::Shard::Parse(options.shard).count == 1 &&
                         !results.has_more_to_do && !results.is_unfinished);
  }
  if (baseline && options.update_baseline && !results.is_unfinished &&
      TryWriting([&] { baseline->Update(results); }))
    console.Notice("wrote " + options.baseline);
  const auto [better, unchecked] = baseline ? baseline->Judge(results) : sweep::Comparison();
  if (!better.empty())
    console.Notice("better than the baseline, which --update-baseline records: " +
                   report::Listed(better));
  if (!unchecked.empty())
    console.Notice(fmt::format("not run, and so not compared with the baseline: {}",
                               report::Counted(unchecked.size(), "cell")));
  for (const triage::Finding& finding : results.findings) {
    if (finding.is_ratchet) console.Print(report::FindingText(finding) + "\n");
  }
  if (!options.junit.empty())
    TryWriting([&] { WriteFile(options.junit, report::JunitOf(results)); });
  return console.Finish(results);
}

int RunSweep(const Options& options) {
  if (!options.scheduler.empty()) return RunOnCluster(options);
  std::optional<sweep::Baseline> baseline = SweepBaselineOf(options);
  Sweeper sweeper(options);
  triage::Results results = sweeper.Run();
  return FinishSweep(options, std::move(baseline), results, sweeper.console());
}

}  // namespace branchsmith::cli
