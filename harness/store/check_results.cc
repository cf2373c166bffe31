#include "harness/store/check_results.h"

#include <fmt/format.h>

#include "harness/error.h"
#include "harness/limits.h"
#include "harness/records.h"
#include "harness/store/upgrade.h"

namespace branchsmith::store {
namespace {

constexpr int kCheckedFormat = 1;

}  // namespace

void SaveChecked(const triage::Results& results, const fs::path& out) {
  WriteFile(out / "check.json", Dump({{"format", kCheckedFormat}, {"results", ToJson(results)}}));
}

std::optional<triage::Results> LoadChecked(const fs::path& folder) {
  const fs::path file = folder / "check.json";
  if (!fs::exists(file)) return std::nullopt;
  try {
    const Json stored = Json::parse(Shallow(ReadFile(file), Displayed(file)));
    RefuseIfNewer(file, FromJson<int>(stored.at("format")), kCheckedFormat);
    auto results = FromJson<triage::Results>(stored.at("results"));
    for (triage::Case& checked : results.cases) Upgrade(checked);
    for (triage::Finding& finding : results.findings) Upgrade(finding);
    return results;
  } catch (const Json::exception& error) {
    throw Error(fmt::format("{} is not as check writes it: {}", Displayed(file), error.what()));
  }
}

}  // namespace branchsmith::store
