#include "harness/timer/timer.h"

#include <benchmark/benchmark.h>

#include <array>
#include <span>
#include <sstream>
#include <string>
#include <vector>

#include "harness/timer/yardstick.h"

namespace branchsmith::timer {
namespace {

// Shorter than the scheduler's time slice, so that most batches are not interrupted.
constexpr double kBatchSeconds = 0.001;

void Iterate(benchmark::State& state, Subject& subject) {
  const bool prepares = subject.Prepares();
  subject.BeginBatch();
  while (state.KeepRunning()) {
    if (prepares) {
      state.PauseTiming();
      subject.Prepare();
      state.ResumeTiming();
    }
    if (!subject.Run()) state.SkipWithError("it fails");
  }
  const Tally tally = subject.EndBatch();
  state.counters["instructions"] = {tally.instructions, benchmark::Counter::kAvgIterations};
  state.counters["guard_seconds"] = {tally.guard_seconds, benchmark::Counter::kAvgIterations};
  state.counters["gpu_seconds"] = {tally.gpu_seconds, benchmark::Counter::kAvgIterations};
}

// The spread of a counter that stays at 0 is NaN, which older versions write and JSON does not
// have.
class WithoutAggregates : public benchmark::JSONReporter {
 public:
  void ReportRuns(const std::vector<Run>& runs) override {
    if (!runs.empty() && runs.front().run_type == Run::RT_Iteration) JSONReporter::ReportRuns(runs);
  }
};

class GoogleTimer : public Timer {
 public:
  GoogleTimer() {
    std::string program = "branchsmith";
    std::string flag = "--benchmark_enable_random_interleaving=true";
    std::array arguments = {program.data(), flag.data()};
    int count = arguments.size();
    benchmark::Initialize(&count, arguments.data());
    benchmark::BenchmarkReporter::Context::executable_name = "branchsmith";
  }

  const char* Time(Subject* const* subjects, std::size_t count, int batches) override {
    const auto add = [&](const char* name, auto body) {
      benchmark::RegisterBenchmark(name, body)
          ->UseRealTime()
          ->MinTime(kBatchSeconds)
          ->Repetitions(batches);
    };
    for (Subject* subject : std::span(subjects, count))
      add(subject->Name(), [subject](benchmark::State& state) { Iterate(state, *subject); });
    add("yardstick", [this](benchmark::State& state) {
      while (state.KeepRunning()) RunYardstick();
    });
    std::ostringstream text;
    WithoutAggregates reporter;
    reporter.SetOutputStream(&text);
    benchmark::RunSpecifiedBenchmarks(&reporter, ".");
    benchmark::ClearRegisteredBenchmarks();
    return (json_ = text.str()).c_str();
  }

  void RunYardstick() override { timer::RunYardstick(); }

 private:
  std::string json_;
};

}  // namespace
}  // namespace branchsmith::timer

branchsmith::timer::Timer* branchsmith_timer() {
  static branchsmith::timer::GoogleTimer timer;
  return &timer;
}
