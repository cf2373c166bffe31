// What the command line and `[tool.branchsmith]` ask for.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "generators/build/policy.h"
#include "harness/files.h"
#include "harness/limits.h"
#include "harness/pool/worker.h"
#include "harness/report/console.h"
#include "harness/sweep/baseline.h"
#include "harness/triage/findings/known.h"

namespace branchsmith::cli {

constexpr double kDefaultFuzzSeconds = 60;
// The exit status of `bench --bisect` for a wrong call. To `git bisect run`, 2 is a bad commit.
constexpr int kEndBisection = 128;

struct Options {
  protocol::Pipeline pipeline;  // made from the options below, once all are read
  std::string backend;
  bool names_backend = false;  // on the command line
  std::string front_end = "compile";
  std::string pass;
  bool split = false;
  std::vector<std::string> supports;
  std::optional<bool> random_cuts;
  std::string arch;
  std::vector<std::string> backend_options;
  std::string python;
  std::string out;
  std::optional<double> timeout;
  std::optional<double> memory;  // GiB
  int jobs = 0;
  bool has_jobs = false;  // or they are one for each core
  std::string known;
  std::vector<std::string> fail_on;  // severities; all if it is empty
  bool json = false;
  bool no_settings = false;
  std::string settings;

  std::vector<std::string> paths;
  std::string module;
  std::vector<std::string> script_arguments;
  bool corpus = false;
  bool blames = false;
  int ranks = 0;
  int max_calls = 0;
  std::optional<bool> explore;
  std::string written;  // what reduce, report or graphs writes
  std::string baseline;
  bool update_baseline = false;
  std::string junit;
  std::string ir = "torch";
  bool save_inputs = false;
  bool benchmarks = false;

  std::string save;
  std::string compare;
  std::string against;
  std::string against_backend;
  double threshold = 10;  // per cent
  bool bisect = false;
  std::string markdown;
  std::string benchmark_json;

  std::optional<double> seconds;
  std::optional<std::uint64_t> runs;
  std::optional<std::uint64_t> seed;
  bool no_triage = false;
  std::optional<bool> guided;
  bool minimize = false;
  bool works_off = false;
  bool is_sweep = false;
  std::string shard;
  std::string scheduler;
  std::string device = "cpu";
  std::vector<std::string> focus;
  std::vector<std::string> without;
  std::vector<std::string> operators;
  std::vector<std::string> dtypes;
};

// Fills in what the command line left open from the nearest pyproject.toml at or above `folder`,
// and then from the defaults. Throws Error for an unknown setting or a value of the wrong type.
void ApplySettings(Options& options, const fs::path& folder);

// Throws Error if the options do not fit together.
protocol::Pipeline PipelineOf(const Options& options, bool is_fuzzing);

inline pool::Setup SetupOf(const Options& options, const protocol::Pipeline& pipeline) {
  return {options.python, pipeline, options.device, options.memory.value_or(DefaultMemoryGiB())};
}

inline pool::Setup SetupOf(const Options& options) { return SetupOf(options, options.pipeline); }

// What the generator may write. Throws Error for a name that it does not know.
generators::Policy PolicyOf(const Options& options);

// The same within the backend's contract, which is known once a worker has loaded the backend.
generators::Policy WithinContract(generators::Policy policy, const Options& options);

// Names what a campaign is about, as store::Run::search.
std::string SearchOf(const Options& options);

// The shipped list and the project's. Throws Error for one that is wrong.
triage::KnownList KnownOf(const Options& options);

// Empty if none is asked for. Throws Error for one that is missing or wrong.
std::optional<sweep::Baseline> SweepBaselineOf(const Options& options);
// Weighs the results against the baseline, and writes every report. Returns the exit status.
int FinishSweep(const Options& options, std::optional<sweep::Baseline> baseline,
                triage::Results& results, report::Console& console);

// The commands. Each returns the exit status.
int RunCheck(const Options& options);
int RunBlame(const Options& options);
int RunFuzz(const Options& options);
int RunSweep(const Options& options);
int RunOnCluster(const Options& options);
int RunReduce(const Options& options);
int RunGraphs(const Options& options);
int RunBench(const Options& options);
int RunDoctor(const Options& options);
int RunMerge(const Options& options);
int RunReport(const Options& options);
int RunGenerate(const Options& options);
int RunConstructs(const Options& options);

// "aten.add.Tensor" and "torch.add" are "add".
std::string Unqualified(std::string name);

}  // namespace branchsmith::cli
