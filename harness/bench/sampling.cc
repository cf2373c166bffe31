#include "harness/bench/sampling.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <mutex>

#include "harness/bench/reading.h"
#include "harness/clock.h"

namespace branchsmith::bench {
namespace {

constexpr int kFewestRounds = 4;
constexpr int kMostRounds = 30;
// Starting an interpreter takes longer than a small script does, so that is run several times.
constexpr int kMostPasses = 4;
constexpr double kSecondsForPasses = 2.5;

MoreRuns RunsToMeasure(const Metric& metric) {
  return metric.IsCold() ? MoreRuns::kColdAndWarm : MoreRuns::kWarm;
}

class Sampler {
 public:
  Sampler(const Plan& plan, std::vector<Side>& sides) : plan_(plan), sides_(sides) {}

  void Work(pool::Worker& first, const std::function<bool()>& should_stop) {
    std::deque<pool::Worker> others;
    std::vector<pool::Worker*> workers = {&first};
    if (sides_.size() > 1) {
      workers.push_back(
          &others.emplace_back(sides_[1].setup, first.folder() / "other", plan_.notify));
      workers.back()->ShareGpuWith(first);
    }
    for (bool is_new = true; !should_stop(); is_new = false) {
      const int round = NextRound();
      if (round < 0) return;
      for (std::size_t side = 0; side < workers.size(); ++side) {
        // Forks share the layout of memory, which alone can change a time by several per cent.
        if (!is_new) workers[side]->Restart();
        for (const std::string& backend : sides_[side].backends)
          workers[side]->PrepareForMany(protocol::Pipeline::Parse(backend));
      }
      for (std::size_t script = 0; script < plan_.scripts.size(); ++script)
        SampleScript(script, round, workers);
      const std::scoped_lock lock(mutex_);
      plan_.on_round(++rounds_done_);
    }
  }

 private:
  // With the lock held.
  MoreRuns MoreRunsOf(std::size_t script, int round) {
    const auto has_failed = [&](const Side& side) {
      return !side.measurement.scripts[script].why.empty();
    };
    if (std::ranges::any_of(sides_, has_failed)) return MoreRuns::kNone;
    if (round < kFewestRounds) return MoreRuns::kColdAndWarm;
    return plan_.has_time() ? plan_.more_runs(script) : MoreRuns::kNone;
  }

  int NextRound() {
    const std::scoped_lock lock(mutex_);
    for (std::size_t script = 0; script < plan_.scripts.size() && rounds_ < kMostRounds; ++script) {
      if (MoreRunsOf(script, rounds_) != MoreRuns::kNone) return rounds_++;
    }
    return -1;
  }

  void SampleScript(std::size_t script, int round, const std::vector<pool::Worker*>& workers) {
    std::unique_lock lock(mutex_);
    const MoreRuns more_runs = MoreRunsOf(script, round);
    lock.unlock();
    if (more_runs == MoreRuns::kNone) return;
    std::vector<Script> results(sides_.size());
    const Stopwatch stopwatch;
    const double seconds = kSecondsForPasses * static_cast<double>(sides_.size());
    for (int pass = 0; pass < kMostPasses && stopwatch.Seconds() < seconds; ++pass) {
      for (std::size_t turn = 0; turn < sides_.size(); ++turn) {
        const std::size_t side = (turn + round + pass) % sides_.size();
        RunOnce(script, side, more_runs, *workers[side], results[side]);
      }
    }
    lock.lock();
    for (std::size_t side = 0; side < sides_.size(); ++side) {
      Script& whole = sides_[side].measurement.scripts[script];
      if (whole.why.empty()) whole.why = results[side].why;
      if (whole.why.empty()) AddRound(whole, results[side]);
      if (!whole.why.empty()) whole.functions.clear();
    }
  }

  void RunOnce(std::size_t script, std::size_t side, MoreRuns more_runs, pool::Worker& worker,
               Script& result) {
    const fs::path caches = worker.folder() / fmt::format("caches-{}", script);
    const auto run = [&](bool cold) {
      if (!result.why.empty()) return;
      const auto reply =
          worker.Run(protocol::TimeCallsRequest{.run = {.script = plan_.scripts[script].path,
                                                        .arguments = plan_.arguments,
                                                        .pipeline = sides_[side].setup.pipeline,
                                                        .timeout = plan_.timeout},
                                                .folder = caches,
                                                .times_calls = !cold});
      if (!reply.IsDone()) {
        result.why =
            fmt::format("a timed run {}: {}", NameOf(reply.status),
                        reply.status == protocol::Status::kHung ? "see --timeout" : reply.how);
      } else if (!reply.raised.type.empty()) {
        result.why =
            fmt::format("a timed run raises {}: {}", reply.raised.type, reply.raised.message);
      } else {
        AddRun(result, reply, cold);
      }
    };
    if (more_runs == MoreRuns::kColdAndWarm || !fs::exists(caches)) {
      fs::remove_all(caches);
      fs::create_directories(caches);
      run(/*cold=*/true);
    }
    run(/*cold=*/false);
  }

  const Plan& plan_;
  std::vector<Side>& sides_;
  std::mutex mutex_;
  int rounds_ = 0;
  int rounds_done_ = 0;
};

}  // namespace

void Measure(const Plan& plan, std::vector<Side>& sides) {
  Sampler sampler(plan, sides);
  pool::OnWorkers(
      std::min(plan.jobs, kFewestRounds), sides.front().setup, plan.notify,
      [&](pool::Worker& worker, const auto& should_stop) { sampler.Work(worker, should_stop); });
}

MoreRuns RunsToCompare(const Script& script, const Measurement& before, const Measurement& now,
                       Rules rules) {
  rules.is_final = false;
  MoreRuns more_runs = MoreRuns::kNone;
  for (const Row& row : Compare(before, now, rules).rows) {
    if (row.script == script.name && row.outcome == Outcome::kInconclusive && row.change.middle > 0)
      more_runs = std::max(more_runs, RunsToMeasure(*row.metric));
  }
  return more_runs;
}

MoreRuns RunsToSave(const Script& script, const Rules& rules) {
  MoreRuns more_runs = MoreRuns::kNone;
  for (const Function& function : script.functions) {
    for (const Metric& metric : kMetrics) {
      const Interval level = LevelOf(LevelsOf(function, metric, {}));
      if (metric.whole.empty() && !function.Of(metric.name).empty() &&
          level.high / level.middle > 1 + (rules.threshold / 3))
        more_runs = std::max(more_runs, RunsToMeasure(metric));
    }
  }
  return more_runs;
}

}  // namespace branchsmith::bench
