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
    if (!are_ids && key != "sweep_format" && key != "operators")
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

std::vector<std::string> Baseline::Judge(triage::Results& results) const {
  std::set<std::string> failing = BroadFaultsOf(results);
  std::erase_if(failing, [&](const std::string& id) { return broad_faults_.contains(id); });
  std::vector<triage::Finding> regressions;
  std::vector<std::string> better;
  for (const triage::Cell& cell : TableOf(results)) {
    const CellVerdict before = VerdictOf(cell.name, cell.dtype);
    if (cell.verdict == before || cell.verdict == CellVerdict::kNotRun) continue;
    if (cell.verdict == CellVerdict::kDiffer) {
      failing.insert(cell.findings.begin(), cell.findings.end());
    } else if (before == CellVerdict::kAgree) {
      regressions.push_back(RegressionOf(cell, before));
    } else if (cell.verdict == CellVerdict::kAgree && before != CellVerdict::kNotRun) {
      better.push_back(cell.name + " on " + cell.dtype);
    }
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
  return better;
}

void Baseline::Update(const triage::Results& results) {
  for (const triage::Cell& cell : TableOf(results)) {
    if (cell.verdict != CellVerdict::kNotRun) verdicts_[cell.name][cell.dtype] = cell.verdict;
  }
  Json json = {{"sweep_format", kBaselineFormat}};
  broad_faults_.merge(BroadFaultsOf(results));
  for (const triage::Recognition& fixed : results.fixed) broad_faults_.erase(fixed.name);
  if (!broad_faults_.empty()) json[kBroadFaults] = broad_faults_;
  for (const auto& [name, dtypes] : verdicts_) {
    for (const auto& [dtype, verdict] : dtypes) json["operators"][name][dtype] = NameOf(verdict);
  }
  WriteFile(file_, "# Written by `branchsmith sweep --update-baseline`.\n" + TomlOf(json));
}

}  // namespace branchsmith::sweep
