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
  store::AddRows(store::ShardFile(options.out, "merged"), rows);
  for (const fs::path folder : options.paths) {
    if (fs::equivalent(folder, options.out)) continue;
    // Their files are named by their content, or by seed and index.
    for (const char* part : {"corpus", "unconfirmed"}) {
      if (!fs::exists(folder / part)) continue;
      fs::copy(folder / part, fs::path(options.out) / part,
               fs::copy_options::recursive | fs::copy_options::skip_existing);
    }
  }
  triage::Results results = store::History(options.out).Results(options.out, known);
  return report::Console(options.json).Finish(results);
}

}  // namespace branchsmith::cli
