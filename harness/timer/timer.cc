#include "harness/worker/native/timer.h"

#include <benchmark/benchmark.h>

#include <array>
#include <cstdint>
#include <span>
#include <sstream>
#include <string>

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
}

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
    benchmark::JSONReporter reporter;
    reporter.SetOutputStream(&text);
    benchmark::RunSpecifiedBenchmarks(&reporter, ".");
    benchmark::ClearRegisteredBenchmarks();
    return (json_ = text.str()).c_str();
  }

  // Like an interpreter, it keeps several short chains of loads, stores and branches going at once.
  // A loop that waits on one chain would hardly notice a busy sibling thread. Changing it
  // changes the meaning of every stored compile time.
  void RunYardstick() override {
    std::array<std::uint32_t, 4> lanes = {1, 2, 3, 4};
    for (std::uint32_t step = 0; step < 20'000; ++step) {
      for (std::uint32_t& lane : lanes) {
        lane = (lane * 5) + step;
        volatile std::uint32_t& cell = cells_[(lane >> 3) % cells_.size()];
        cell = (step & 3) == 0 ? cell ^ lane : cell + 1;
      }
    }
  }

 private:
  std::string json_;
  std::array<std::uint32_t, 1 << 13> cells_{};
};

}  // namespace
}  // namespace branchsmith::timer

branchsmith::timer::Timer* branchsmith_timer() {
  static branchsmith::timer::GoogleTimer timer;
  return &timer;
}
