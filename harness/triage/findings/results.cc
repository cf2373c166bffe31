#include "harness/triage/findings/results.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "harness/protocol/pipeline.h"
#include "harness/triage/findings/table.h"

namespace branchsmith::triage {

std::string_view NameOf(Verdict verdict) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"agree", "differ", "inconclusive", "invalid", "not-compiled"});
  return kNames.at(static_cast<std::size_t>(verdict));
}

int Results::Count(Verdict verdict) const {
  return static_cast<int>(std::ranges::count(cases, verdict, &Case::verdict));
}

int Results::Graphs() const {
  int graphs = 0;
  for (const Case& each : cases) graphs += each.graphs;
  return graphs;
}

protocol::BackendWork Results::BackendWork() const {
  protocol::BackendWork work;
  for (const Case& each : cases) work += each.backend_work;
  return work;
}

std::map<std::string, int> Results::Declined() const {
  std::map<std::string, int> declined;
  for (const Case& each : cases) {
    if (each.IsDeclined()) ++declined[each.declined];
  }
  return declined;
}

int Results::ExitStatus() const {
  if (std::ranges::any_of(findings, &Finding::fails)) return 1;
  if (std::ranges::any_of(cases, &Case::is_cut_short)) return 2;
  // What a backend does not run is a verdict of the conformance table.
  if (!planned.empty()) return is_unfinished || std::ranges::none_of(cases, JudgesBackend) ? 2 : 0;
  const int judged = Count(Verdict::kAgree) + Count(Verdict::kDiffer) -
                     (is_campaign ? BackendWork().idle_runs : 0);
  const int unjudged = static_cast<int>(cases.size()) - judged;
  return is_unfinished || judged == 0 || unjudged > (is_campaign ? judged : 0) ? 2 : 0;
}

std::string NameOf(const protocol::Submodule& submodule, const std::string& tested) {
  std::string backend = submodule.fallback.empty() ? protocol::Pipeline::Parse(tested).target.name
                                                   : submodule.fallback;
  backend.erase(0, backend.find_last_of(":.") + 1);
  std::ranges::replace_if(backend, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return fmt::format("graph{}_{}_{}", submodule.graph + 1, backend, submodule.number + 1);
}

fs::path FolderOf(const Finding& finding, const fs::path& out) {
  return fs::absolute(out).lexically_normal() / "findings" / finding.id;
}

std::string IdOf(std::string_view text) {
  // FNV-1a: std::hash may differ from one build to the next.
  std::uint32_t hash = 2166136261U;
  for (const unsigned char byte : text) hash = (hash ^ byte) * 16777619U;
  return fmt::format("{:08x}", hash);
}

}  // namespace branchsmith::triage
