#include "harness/triage/results.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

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

int Results::ExitStatus() const {
  if (std::ranges::any_of(findings, &Finding::fails)) return 1;
  const int judged = Count(Verdict::kAgree) + Count(Verdict::kDiffer);
  const int unjudged = static_cast<int>(cases.size()) - judged;
  return is_unfinished || judged == 0 || unjudged > (is_campaign ? judged : 0) ? 2 : 0;
}

std::string IdOf(std::string_view text) {
  // FNV-1a: std::hash may differ from one build to the next.
  std::uint32_t hash = 2166136261U;
  for (const unsigned char byte : text) hash = (hash ^ byte) * 16777619U;
  return fmt::format("{:08x}", hash);
}

}  // namespace branchsmith::triage
