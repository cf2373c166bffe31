#include "harness/store/shard.h"

#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/format.h>
#include <sqlite3.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <functional>
#include <optional>

#include "harness/error.h"

namespace branchsmith::store {
namespace {

constexpr int kApplication = 0x6272736d;  // "brsm"
constexpr int kFormat = 1;
constexpr int kBusyMilliseconds = 60'000;

// SQLite says "disk I/O error" or "unable to open database file", whatever the system told it.
std::string CauseOfFailedWrite(const SQLite::Exception& error, const fs::path& shard,
                               sqlite3* connection) {
  for (const fs::path& needed : {shard.parent_path(), shard}) {
    if (access(needed.c_str(), W_OK) != 0 && errno != ENOENT) return std::strerror(errno);
  }
  if (connection == nullptr || error.getErrorCode() != SQLITE_IOERR) return error.what();
  // The first is that of the database's own file, and the second may be the journal's.
  int cause = 0;
  sqlite3_file_control(connection, "main", SQLITE_FCNTL_LAST_ERRNO, &cause);
  if (cause == 0) cause = sqlite3_system_errno(connection);
  return cause == 0 ? error.what() : std::strerror(cause);
}

// `use` is told whether the file is still empty, as after a kill during its first write.
void InTransaction(const fs::path& shard, bool writes,
                   const std::function<void(SQLite::Database&, bool is_empty)>& use) {
  std::optional<SQLite::Database> opened;
  try {
    // Even a reader may have to roll back what a killed writer left.
    SQLite::Database& database =
        opened.emplace(shard.string(), SQLite::OPEN_READWRITE | (writes ? SQLite::OPEN_CREATE : 0),
                       kBusyMilliseconds);
    SQLite::Transaction transaction(database, writes ? SQLite::TransactionBehavior::IMMEDIATE
                                                     : SQLite::TransactionBehavior::DEFERRED);
    const auto number = [&](const char* query) { return database.execAndGet(query).getInt(); };
    const bool is_empty = number("SELECT count(*) FROM sqlite_master") == 0;
    if (!is_empty && number("PRAGMA application_id") != kApplication)
      throw Error(Displayed(shard) + " is not a campaign of branchsmith's");
    RefuseIfNewer(shard, number("PRAGMA user_version"), kFormat);
    use(database, is_empty);
    transaction.commit();
  } catch (const SQLite::Exception& error) {
    if (!writes) throw Error(fmt::format("cannot read {}: {}", Displayed(shard), error.what()));
    throw WriteError(
        fmt::format("cannot write {}: {}", Displayed(shard),
                    CauseOfFailedWrite(error, shard, opened ? opened->getHandle() : nullptr)));
  }
}

}  // namespace

void AddRows(const fs::path& shard, const std::vector<Row>& rows) {
  std::error_code error;
  fs::create_directories(shard.parent_path(), error);
  if (error)
    throw WriteError(fmt::format("cannot write {}: {}", Displayed(shard), error.message()));
  InTransaction(shard, /*writes=*/true, [&](SQLite::Database& database, bool is_empty) {
    if (is_empty) {
      database.exec(fmt::format(
          "PRAGMA application_id = {}; PRAGMA user_version = {};"
          "CREATE TABLE records (kind TEXT NOT NULL, key TEXT NOT NULL, revision INTEGER NOT NULL,"
          " value TEXT NOT NULL, PRIMARY KEY (kind, key))",
          kApplication, kFormat));
    }
    SQLite::Statement add(
        database,
        "INSERT INTO records VALUES (?, ?, ?, ?) ON CONFLICT (kind, key) DO UPDATE"
        " SET revision = excluded.revision, value = excluded.value"
        " WHERE (excluded.revision, excluded.value) > (revision, value)");
    for (const Row& row : rows) {
      add.bind(1, row.kind);
      add.bind(2, row.key);
      add.bind(3, row.revision);
      add.bind(4, row.value);
      add.exec();
      add.reset();
    }
  });
}

std::vector<Row> ReadRows(const fs::path& shard) {
  std::vector<Row> rows;
  InTransaction(shard, /*writes=*/false, [&](SQLite::Database& database, bool is_empty) {
    if (is_empty) return;
    SQLite::Statement all(database,
                          "SELECT kind, key, revision, value FROM records ORDER BY kind, key");
    while (all.executeStep()) {
      rows.push_back({all.getColumn(0).getString(), all.getColumn(1).getString(),
                      all.getColumn(2).getInt64(), all.getColumn(3).getString()});
    }
  });
  return rows;
}

fs::path FolderOfShards(const fs::path& folder) { return folder / "campaign"; }

fs::path ShardFile(const fs::path& folder, const std::string& name) {
  return FolderOfShards(folder) / (name + ".sqlite");
}

std::vector<fs::path> ShardsIn(const fs::path& folder) {
  std::vector<fs::path> shards;
  const fs::path home = FolderOfShards(folder);
  if (!fs::is_directory(home)) return shards;
  for (const fs::directory_entry& file : fs::directory_iterator(home)) {
    // An archive made on macOS has a hidden file beside each of its own.
    const std::string name = file.path().filename();
    if (name.ends_with(".sqlite") && !name.starts_with('.')) shards.push_back(file.path());
  }
  std::ranges::sort(shards);
  return shards;
}

std::vector<Row> ReadCampaign(const fs::path& folder, std::vector<Row> rows) {
  for (const fs::path& shard : ShardsIn(folder))
    std::ranges::move(ReadRows(shard), std::back_inserter(rows));
  std::ranges::sort(rows, std::greater());
  const auto outdated = std::ranges::unique(
      rows, [](const Row& a, const Row& b) { return a.kind == b.kind && a.key == b.key; });
  rows.erase(outdated.begin(), outdated.end());
  std::ranges::reverse(rows);
  return rows;
}

}  // namespace branchsmith::store
