#include "harness/sweep/baseline.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "harness/error.h"
#include "harness/fuzz/clauses.h"
#include "harness/toml.h"

namespace branchsmith::sweep {
namespace {

using triage::CellVerdict;

constexpr int kBaselineFormat = 1;
constexpr const char* kBroadFaults = "faults_of_any_operator";
constexpr const char* kOwnKernels = "own_kernels";

// "own" or "torch". Empty for a backend that cannot fall back.
std::string KernelsOf(const triage::Results& results) {
  return results.environment.contains("kernels") ? results.environment.at("kernels") : "";
}

// The ids of the findings that belong to no cell.
std::set<std::string> BroadFaultsOf(const triage::Results& results) {
  std::set<std::string> ids;
  for (const triage::Finding& finding : results.findings) {
    const auto is_any = [](const std::string& name) {
      return name.starts_with(fuzz::kAnyOperator);
    };
    if (std::ranges::any_of(finding.cause.needs, is_any)) ids.insert(finding.id);
  }
  return ids;
}

triage::Finding RegressionOf(const triage::Cell& cell, CellVerdict before) {
  const std::string place = cell.name + " on " + cell.dtype;
  return {
      .id = triage::IdOf("sweep " + place),
      .evidence = {.oracle = "errors",
                   .title = "the backend no longer runs " + place,
                   .site = {.backend = cell.backend},
                   .path = place,
                   .eager = NameOf(before),
                   .compiled = NameOf(cell.verdict) + (cell.why.empty() ? "" : ": " + cell.why)},
      .stage = protocol::Stage::kBackend,
      .is_ratchet = true};
}

triage::Finding LossOfKernels(const std::string& backend) {
  return {.id = triage::IdOf("sweep kernels"),
          .evidence = {.oracle = "errors",
                       .title = "the backend no longer runs any graph itself",
                       .site = {.backend = backend},
                       .path = "the simplest graphs",
                       .eager = "run by its own kernels",
                       .compiled = "run by torch's kernels"},
          .stage = protocol::Stage::kBackend,
          .is_ratchet = true};
}

}  // namespace

Baseline::Baseline(fs::path file, bool must_exist) : file_(std::move(file)) {
  if (!fs::exists(file_)) {
    if (!must_exist) return;
    throw Error(
        fmt::format("there is no baseline {}; --update-baseline writes it", Displayed(file_)));
  }
  const Json json = ReadToml(file_);
  const Json format = json.value("sweep_format", Json());
  if (!format.is_number_integer()) throw Error(Displayed(file_) + " is not a baseline of `sweep`");
  RefuseIfNewer(file_, format, kBaselineFormat);
  for (const auto& [key, value] : json.items()) {
    const bool are_ids =
        key == kBroadFaults && value.is_array() && std::ranges::all_of(value, &Json::is_string);
    if (are_ids) broad_faults_ = value.get<std::set<std::string>>();
    const bool is_flag = key == kOwnKernels && value.is_boolean();
    if (is_flag) has_own_kernels_ = value;
    if (!are_ids && !is_flag && key != "sweep_format" && key != "operators")
      throw Error(fmt::format("{} is damaged: '{}' does not belong in it", Displayed(file_), key));
  }
  const Json operators = json.value("operators", Json::object());
  for (const auto& [name, dtypes] : operators.items()) {
    for (const auto& [dtype, verdict] : dtypes.items()) {
      const bool is_text = dtypes.is_object() && verdict.is_string();
      const auto read = is_text ? FromJson<CellVerdict>(verdict) : CellVerdict::kNotRun;
      if (verdict != NameOf(read))
        throw Error(fmt::format("{} is damaged: {} has no valid verdict", Displayed(file_), name));
      verdicts_[name][dtype] = read;
    }
  }
}

CellVerdict Baseline::VerdictOf(const std::string& name, const std::string& dtype) const {
  const auto row = verdicts_.find(name);
  const bool is_there = row != verdicts_.end() && row->second.contains(dtype);
  return is_there ? row->second.at(dtype) : CellVerdict::kNotRun;
}

void Baseline::Expect(Selection asked, bool is_whole) {
  due_ = std::move(asked);
  is_whole_ = is_whole;
}

std::vector<triage::Cell> Baseline::LostCells(const std::vector<triage::Cell>& table) const {
  if (!due_ || table.empty()) return {};
  std::set<std::pair<std::string, std::string>> present;
  for (const triage::Cell& cell : table) {
    if (!is_whole_ || cell.verdict != CellVerdict::kNotRun) present.emplace(cell.name, cell.dtype);
  }
  const auto has = [](const std::set<std::string>& names, const std::string& name) {
    return names.empty() || names.contains(name);
  };
  std::vector<triage::Cell> lost;
  for (const auto& [name, dtypes] : verdicts_) {
    for (const auto& [dtype, verdict] : dtypes) {
      if (has(due_->operators, name) && has(due_->dtypes, dtype) &&
          !present.contains({name, dtype}))
        lost.push_back({.backend = table.front().backend,
                        .name = name,
                        .dtype = dtype,
                        .why = "the contract or OpInfo leaves it out"});
    }
  }
  return lost;
}

Comparison Baseline::Judge(triage::Results& results) const {
  std::set<std::string> failing = BroadFaultsOf(results);
  std::erase_if(failing, [&](const std::string& id) { return broad_faults_.contains(id); });
  const std::vector<triage::Cell> table = TableOf(results);
  std::vector<triage::Finding> regressions;
  Comparison comparison;
  for (const triage::Cell& cell : LostCells(table)) {
    if (VerdictOf(cell.name, cell.dtype) == CellVerdict::kAgree)
      regressions.push_back(RegressionOf(cell, CellVerdict::kAgree));
  }
  for (const triage::Cell& cell : table) {
    const CellVerdict before = VerdictOf(cell.name, cell.dtype);
    if (cell.verdict == before) continue;
    if (cell.verdict == CellVerdict::kNotRun) {
      if (before == CellVerdict::kAgree && !is_whole_)
        comparison.unchecked.push_back(cell.name + " on " + cell.dtype);
    } else if (cell.verdict == CellVerdict::kDiffer) {
      failing.insert(cell.findings.begin(), cell.findings.end());
    } else if (before == CellVerdict::kAgree) {
      regressions.push_back(RegressionOf(cell, before));
    } else if (cell.verdict == CellVerdict::kAgree && before != CellVerdict::kNotRun) {
      comparison.better.push_back(cell.name + " on " + cell.dtype);
    }
  }
  // Every cell agrees once torch does all the work.
  if (has_own_kernels_ && KernelsOf(results) == "torch") {
    regressions.push_back(LossOfKernels(results.environment["backend"]));
    comparison.better.clear();
  }
  for (triage::Finding& finding : results.findings) {
    if (!finding.fails || failing.contains(finding.id)) continue;
    finding.fails = false;
    finding.known = {finding.id, finding.Title() + ", where the baseline has a difference too"};
  }
  for (triage::Case& each : results.cases) {
    if (VerdictOf(each.swept.name, each.swept.dtype) == CellVerdict::kDiffer)
      each.is_cut_short = false;
  }
  results.findings.insert(results.findings.end(), regressions.begin(), regressions.end());
  return comparison;
}

void Baseline::Update(const triage::Results& results) {
  const std::vector<triage::Cell> table = TableOf(results);
  for (const triage::Cell& cell : LostCells(table)) verdicts_[cell.name].erase(cell.dtype);
  for (const triage::Cell& cell : table) {
    if (cell.verdict != CellVerdict::kNotRun) verdicts_[cell.name][cell.dtype] = cell.verdict;
  }
  Json json = {{"sweep_format", kBaselineFormat}};
  has_own_kernels_ = KernelsOf(results) == "own";
  if (has_own_kernels_) json[kOwnKernels] = true;
  broad_faults_.merge(BroadFaultsOf(results));
  for (const triage::Recognition& fixed : results.fixed) broad_faults_.erase(fixed.name);
  if (!broad_faults_.empty()) json[kBroadFaults] = broad_faults_;
  for (const auto& [name, dtypes] : verdicts_) {
    for (const auto& [dtype, verdict] : dtypes) json["operators"][name][dtype] = NameOf(verdict);
  }
  WriteFile(file_, "# Written by `branchsmith sweep --update-baseline`.\n" + TomlOf(json));
}

}  // namespace branchsmith::sweep
