// What the command line and `[tool.branchsmith]` ask for.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "generators/policy.h"
#include "harness/files.h"
#include "harness/triage/known.h"

namespace branchsmith::cli {

constexpr double kDefaultFuzzSeconds = 60;

struct Options {
  std::string backend;
  std::string python;
  std::string out;
  std::optional<double> timeout;
  int jobs = 0;
  bool has_jobs = false;  // or they are one for each core
  std::string known;
  bool json = false;
  bool no_settings = false;

  std::vector<std::string> paths;
  std::string module;
  std::vector<std::string> script_arguments;
  bool corpus = false;
  std::optional<bool> explore;
  std::string written;  // the file that reduce or report writes
  std::string baseline;
  bool update_baseline = false;
  std::string junit;

  std::optional<double> seconds;
  std::optional<std::uint64_t> runs;
  std::optional<std::uint64_t> seed;
  bool no_triage = false;
  std::optional<bool> guided;
  bool minimize = false;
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

// What the generator may write. Throws Error for a name that it does not know.
generators::Policy PolicyOf(const Options& options);

// Names what a campaign is about, as store::Run::search.
std::string SearchOf(const Options& options);

// The shipped list and the project's. Throws Error for one that is wrong.
triage::KnownList KnownOf(const Options& options);

// Each returns the exit status.
int RunCheck(const Options& options);
int RunFuzz(const Options& options);
int RunFuzzOnCluster(const Options& options);
int RunReduce(const Options& options);
int RunMerge(const Options& options);
int RunReport(const Options& options);
int RunGenerate(const Options& options);
int RunConstructs(const Options& options);

}  // namespace branchsmith::cli
