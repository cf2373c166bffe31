// One SQLite file of a campaign. Of two rows with one key, the later revision wins, and of two with
// one revision the greater value. Adding rows is therefore a union: neither their order nor their
// repetition changes the result.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "harness/files.h"

namespace branchsmith::store {

struct Row {
  auto operator<=>(const Row&) const = default;

  std::string kind;
  std::string key;
  std::int64_t revision = 0;
  std::string value;  // JSON
};

// All of these throw Error, naming the file, if it is damaged, foreign or of a newer format.

// Makes the file if need be. All or nothing, and on the disk when it returns. Throws WriteError.
void AddRows(const fs::path& shard, const std::vector<Row>& rows);
// In order.
std::vector<Row> ReadRows(const fs::path& shard);

// The campaign's shards, by name.
std::vector<fs::path> ShardsIn(const fs::path& folder);
// The union of their rows and these.
std::vector<Row> ReadCampaign(const fs::path& folder, std::vector<Row> rows = {});
fs::path FolderOfShards(const fs::path& folder);
fs::path ShardFile(const fs::path& folder, const std::string& name);

}  // namespace branchsmith::store
