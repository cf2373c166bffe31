#include <algorithm>

#include "harness/cli/options.h"
#include "harness/error.h"
#include "harness/report/console.h"
#include "harness/store/history.h"

namespace branchsmith::cli {

int RunMerge(const Options& options) {
  const triage::KnownList known = KnownOf(options);
  // Everything is read before anything is written.
  std::vector<store::Row> rows;
  for (const std::string& folder : options.paths) {
    if (store::ShardsIn(folder).empty()) throw Error("there is no campaign in " + folder);
    const store::History is_readable(folder);
    std::ranges::move(store::ReadCampaign(folder), std::back_inserter(rows));
  }
  store::Absorb(options.out, "merged", rows);
  for (const fs::path folder : options.paths) {
    if (fs::equivalent(folder, options.out)) continue;
    // Their files are named by their content, or by seed and index.
    for (const char* part : {"corpus", "unconfirmed"}) {
      if (!fs::exists(folder / part)) continue;
      fs::copy(folder / part, fs::path(options.out) / part,
               fs::copy_options::recursive | fs::copy_options::skip_existing);
    }
  }
  const store::History history(options.out);
  triage::Results results = history.Results(options.out, known);
  report::Console console(options.json);
  if (const std::size_t missing = results.counts["missing_shards"] = history.MissingShards())
    console.Notice("shards that are still missing: " + std::to_string(missing));
  return console.Finish(results);
}

}  // namespace branchsmith::cli
