#include <algorithm>
#include <utility>

#include "harness/cli/options.h"
#include "harness/error.h"
#include "harness/failed_writes.h"
#include "harness/report/console.h"
#include "harness/store/history.h"

namespace branchsmith::cli {
namespace {

// A failed download or a killed job leaves an empty shard, which must not pass for a clean run.
std::vector<store::Row> RowsToMerge(const std::string& folder) {
  const std::vector<fs::path> shards = store::ShardsIn(folder);
  if (shards.empty()) throw Error("there is no campaign in " + folder);
  for (const fs::path& shard : shards) {
    if (store::ReadRows(shard).empty())
      throw Error(Displayed(shard) + " is empty; run that shard again, or merge without it");
  }
  const store::History is_readable(folder);
  return store::ReadCampaign(folder);
}

void CopyPrograms(const fs::path& folder, const fs::path& out) {
  if (fs::equivalent(folder, out)) return;
  // Their files are named by their content, or by seed and index.
  for (const char* part : {"corpus", "unconfirmed"}) {
    if (!fs::exists(folder / part)) continue;
    // fs::copy would keep a folder read-only, and leave half a file on a full disk.
    for (const fs::directory_entry& file : fs::recursive_directory_iterator(folder / part)) {
      const fs::path copy = out / part / file.path().lexically_relative(folder / part);
      if (file.is_regular_file() && !fs::exists(copy)) WriteFile(copy, ReadFile(file));
    }
  }
}

}  // namespace

int RunMerge(const Options& options) {
  const triage::KnownList known = KnownOf(options);
  std::optional<sweep::Baseline> baseline = SweepBaselineOf(options);
  // Everything is read before anything is written.
  std::vector<store::Row> rows;
  for (const std::string& folder : options.paths)
    std::ranges::move(RowsToMerge(folder), std::back_inserter(rows));
  TryWriting([&] {
    store::Absorb(options.out, "merged", rows);
    for (const std::string& folder : options.paths) CopyPrograms(folder, options.out);
  });
  const store::History history(options.out, std::move(rows));
  triage::Results results = history.Results(options.out, known);
  report::Console console(options.json);
  if (const std::size_t missing = results.counts["missing_shards"] = history.MissingShards())
    console.Notice("shards that are still missing: " + std::to_string(missing));
  return FinishSweep(options, std::move(baseline), results, console);
}

}  // namespace branchsmith::cli
