#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <cstdlib>

#include "harness/cli/options.h"
#include "harness/error.h"
#include "harness/protocol/contracts.h"
#include "harness/toml.h"

namespace branchsmith::cli {
namespace {

std::string Resolved(const fs::path& file, const Json& path) {
  const fs::path resolved = (file.parent_path() / path.get<std::string>()).lexically_normal();
  const std::string shown = Displayed(resolved);
  // Without a slash, an interpreter would be looked for on the PATH.
  return shown.find('/') == std::string::npos && path.get<std::string>().starts_with("./")
             ? "./" + shown
             : shown;
}

void ApplySetting(const fs::path& file, const std::string& key, const Json& value,
                  Options& options) {
  const auto expect = [&](bool holds, const char* what) {
    if (holds) return;
    throw Error(fmt::format("{}: '{}' in [tool.branchsmith] {}", Displayed(file), key, what));
  };
  const auto fill = [&](std::string& option, bool is_path) {
    expect(value.is_string() && !value.get<std::string>().empty(),
           "must be a string that is not empty");
    if (option.empty()) option = is_path ? Resolved(file, value) : value.get<std::string>();
  };
  if (key == "backend") {
    fill(options.backend, false);
  } else if (key == "python") {
    fill(options.python, Dump(value).find('/') != std::string::npos);
  } else if (key == "out" || key == "junit") {
    fill(key == "out" ? options.out : options.junit, true);
  } else if (key == "known") {
    fill(options.known, true);
  } else if (key == "baseline") {
    // The project's baseline says nothing about our corpus.
    std::string unused;
    fill(options.corpus ? unused : options.baseline, true);
  } else if (key == "timeout" || key == "memory") {
    expect(value.is_number() && value > 0, "must be a positive number");
    std::optional<double>& limit = key == "timeout" ? options.timeout : options.memory;
    limit = limit.value_or(value.get<double>());
  } else if (key == "jobs") {
    expect(value.is_number_integer() && value > 0 && value <= 1024, "must be from 1 to 1024");
    if (options.jobs == 0) options.jobs = value;
  } else if (key == "explore") {
    expect(value.is_boolean(), "must be true or false");
    if (!options.corpus) options.explore = options.explore.value_or(value.get<bool>());
  } else if (key == "contracts") {
    expect(value.is_object(), "must have a table for each backend");
    for (const auto& [backend, clauses] : value.items()) {
      DeclareContract(backend, protocol::ContractSource::kProject, clauses,
                      fmt::format("{}: the contract of {}", Displayed(file), backend));
    }
  } else if (key == "paths") {
    expect(value.is_array() && std::ranges::all_of(value, &Json::is_string),
           "must be a list of strings");
    if (!options.paths.empty() || !options.module.empty() || options.corpus) return;
    for (const Json& path : value) options.paths.push_back(Resolved(file, path));
  } else {
    expect(false,
           "is not one of backend, baseline, contracts, explore, jobs, junit, known, memory, out, "
           "paths, python, timeout");
  }
}

void ApplyFile(const fs::path& file, Options& options) {
  const Json tools = ReadToml(file).value("tool", Json());
  if (!tools.contains("branchsmith")) return;
  const Json& table = tools["branchsmith"];
  if (!table.is_object()) throw Error(Displayed(file) + ": tool.branchsmith must be a table");
  for (const auto& [key, value] : table.items()) ApplySetting(file, key, value, options);
}

int UsableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace

void ApplySettings(Options& options, const fs::path& folder) {
  options.has_jobs = options.jobs > 0;
  if (!options.settings.empty()) ApplyFile(fs::absolute(options.settings), options);
  for (fs::path at = folder; !options.no_settings && options.settings.empty();
       at = at.parent_path()) {
    if (fs::is_regular_file(at / "pyproject.toml")) {
      ApplyFile(at / "pyproject.toml", options);
      break;
    }
    if (at == at.parent_path()) break;
  }
  const char* const python = std::getenv("BRANCHSMITH_PYTHON");
  if (options.python.empty()) options.python = python != nullptr ? python : "python3";
  if (options.out.empty()) options.out = "branchsmith-out";
  if (options.jobs == 0) options.jobs = UsableCores();
}

triage::KnownList KnownOf(const Options& options) {
  std::set<triage::Severity> failing;
  for (const std::string& name : options.fail_on)
    failing.insert(oracles::ValueNamed<triage::Severity>(name));
  return {PackageFolder() / "corpus", options.known, std::move(failing)};
}

}  // namespace branchsmith::cli
