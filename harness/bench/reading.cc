#include "harness/bench/reading.h"

#include <algorithm>
#include <map>

#include "harness/bench/statistics.h"
#include "harness/records.h"

namespace branchsmith::bench {
namespace {

// Other processes only ever add time, so a low quantile is the steadiest.
constexpr double kUndisturbed = 0.25;

// The timed batches in Google Benchmark's JSON, by the name of their benchmark.
class Batches {
 public:
  explicit Batches(const std::string& json) {
    const Json report = Json::parse(json);
    for (const Json& run : report.at("benchmarks")) {
      const std::string name = run.at("name");
      if (run.at("run_type") == "iteration") runs_[name.substr(0, name.find('/'))].push_back(run);
    }
  }

  [[nodiscard]] bool Has(const std::string& name) const { return runs_.contains(name); }

  [[nodiscard]] double Of(const std::string& name, const char* field) const {
    std::vector<double> values;
    for (const Json& run : runs_.at(name)) values.push_back(run.at(field));
    return Quantile(values, kUndisturbed);
  }

  [[nodiscard]] double Seconds(const std::string& name) const {
    return Of(name, "real_time") * 1e-9;
  }

 private:
  std::map<std::string, std::vector<Json>> runs_;
};

void AddCalls(Function& function, const protocol::Timing& timing) {
  const Batches batches(timing.benchmarks);
  const double yardstick = batches.Seconds("yardstick");
  function.is_on_gpu = timing.is_on_gpu;
  const auto seconds = [&](const std::string& name) {
    return timing.is_on_gpu ? batches.Of(name, "gpu_seconds") : batches.Seconds(name);
  };
  for (const std::string name : {"forward", "backward"}) {
    if (!batches.Has(name)) continue;
    // The processor's instructions say nothing about a GPU's work.
    function.Add(name, {seconds(name), seconds("eager " + name), yardstick,
                        timing.is_on_gpu ? 0 : batches.Of(name, "instructions")});
  }
  function.Add("guard_time",
               {batches.Of("guards", "guard_seconds"), seconds("eager forward"), yardstick});
  function.Add("peak_memory", {timing.peak_bytes, timing.eager_peak_bytes});
}

void AddCompilation(Function& function, const protocol::Timing& timing, const std::string& prefix) {
  if (timing.phases.empty()) return;
  Sample whole{.yardstick = timing.yardstick};
  for (const char* phase : {"capture", "aten", "backend"}) {
    const auto found = std::ranges::find(timing.phases, phase, &timer::PhaseCost::phase);
    const timer::PhaseCost cost = found == timing.phases.end() ? timer::PhaseCost() : *found;
    function.Add(prefix + phase, {cost.seconds, 0, timing.yardstick, cost.instructions});
    whole.value += cost.seconds;
    whole.instructions += cost.instructions;
  }
  function.Add(prefix + "compile", whole);
}

void AddCounts(Function& function, const protocol::Timing& timing,
               const std::vector<oracles::Frame>& frames) {
  const auto add = [&](const char* name, auto count_in) {
    int count = 0;
    for (const oracles::Frame& frame : frames)
      count += frame.site.name == function.name ? static_cast<int>(count_in(frame)) : 0;
    function.Add({name, count, count});
  };
  add("graphs", [](const oracles::Frame& frame) { return frame.graphs; });
  add("breaks", [](const oracles::Frame& frame) { return frame.Interrupted(); });
  add("recompiles", [](const oracles::Frame& frame) { return frame.recompile; });
  add("guards", [](const oracles::Frame& frame) { return frame.guards.size(); });
  function.Add({"kernels", timing.kernels, timing.kernels});
}

}  // namespace

void AddRun(Script& script, const protocol::TimeCallsReply& reply, bool cold) {
  for (const protocol::Timing& timing : reply.timings) {
    Function& function = script.FindOrAdd(timing.name, timing.backend);
    AddCompilation(function, timing, cold ? "cold_" : "warm_");
    if (cold && !timing.is_earlier_way) AddCounts(function, timing, reply.frames);
    if (!timing.benchmarks.empty()) AddCalls(function, timing);
    if (!timing.trouble.empty()) function.trouble = timing.trouble;
  }
}

void AddRound(Script& script, const Script& round) {
  for (const Function& measured : round.functions) {
    Function& function = script.FindOrAdd(measured.name, measured.backend);
    function.is_on_gpu = function.is_on_gpu || measured.is_on_gpu;
    for (const Series& series : measured.series) {
      Sample mean;
      for (const Sample& sample : series.samples) {
        const auto count = static_cast<double>(series.samples.size());
        mean.value += sample.value / count;
        mean.eager += sample.eager / count;
        mean.yardstick += sample.yardstick / count;
        mean.instructions += sample.instructions / count;
      }
      function.Add(series.metric, mean);
    }
    for (const Count& count : measured.counts) function.Add(count);
    if (!measured.trouble.empty()) function.trouble = measured.trouble;
  }
}

}  // namespace branchsmith::bench
