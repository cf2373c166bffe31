// What the command line and `[tool.branchsmith]` ask for.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "generators/policy.h"
#include "harness/files.h"

namespace branchsmith::cli {

struct Options {
  std::string backend;
  std::string python;
  std::string out;
  std::optional<double> timeout;
  int jobs = 0;
  bool json = false;
  bool no_settings = false;

  std::vector<std::string> paths;
  std::string module;
  std::vector<std::string> script_arguments;
  bool corpus = false;
  std::optional<bool> explore;
  std::string baseline;
  bool update_baseline = false;
  std::string junit;

  std::optional<double> seconds;
  std::optional<std::uint64_t> runs;
  std::optional<std::uint64_t> seed;
  bool no_triage = false;
  std::optional<bool> guided;
  bool minimize = false;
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

// Each returns the exit status.
int RunCheck(const Options& options);
int RunFuzz(const Options& options);
int RunGenerate(const Options& options);
int RunConstructs(const Options& options);

}  // namespace branchsmith::cli
