// What a campaign's rows say. The fields of these records, and of those inside them, are the stored
// format: add to them, and rename none.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "harness/store/shard.h"
#include "harness/triage/findings/known.h"

namespace branchsmith::store {

// One start of `fuzz` or `sweep`.
struct Run {
  std::string id;
  // An id for the backend and the options that shape programs. Resuming needs the same id.
  std::string search;
  std::string shard;
  std::string manner;  // how it chooses its programs, and how many
  std::uint64_t seed = 0;
  std::int64_t started = 0;  // in milliseconds since 1970
  double before = 0;         // the seconds that the shard's earlier runs took
  double seconds = 0;
  bool is_finished = false;  // and not interrupted
  std::map<std::string, std::string> environment;
  triage::Cells cells;          // that a sweep is to fill
  bool has_more_to_do = false;  // it is a sweep that ran out of time
  BRANCHSMITH_FIELDS(id, search, shard, manner, seed, started, before, seconds, is_finished,
                     environment, cells, has_more_to_do)
};

struct Program {
  std::string run;
  std::uint64_t index = 0;
  double at = 0;  // seconds into the shard's campaign
  triage::Case judged;
  std::string finding;               // the id of the finding that it showed
  std::vector<std::uint32_t> lines;  // of the compiler, that the run had not reached before
  std::string waiting;               // the program itself, encoded, if it still waits for triage
  std::string key;                   // of its row, if it has one already
  std::string source;                // if it is the first with which a cell shows that finding
  BRANCHSMITH_FIELDS(run, index, at, judged, finding, lines, waiting, source)
};

struct Entry {
  std::string search;
  std::string torch;  // that it was last run with
  double at = 0;
  bool is_fixed = false;
  triage::Finding finding;
  std::map<std::string, std::string> files;  // of its folder
  BRANCHSMITH_FIELDS(search, torch, at, is_fixed, finding, files)
};

std::int64_t Now();

// Each row has the current time as its revision.
Row RowOf(const Run& run);
Row RowOf(const Program& program, const Run& run);
Row RowOf(const Entry& entry);

void WriteFolder(const Entry& entry, const fs::path& out);
// Writes the program's source to its finding's folder, unless its cell has one there.
void WriteProgramOfCell(const Program& program, const fs::path& out);
// Writes only the files that are missing, and returns the entry's finding with their paths.
// If they cannot be written, it names none.
triage::Finding Unpack(const Entry& entry, const fs::path& out);
// The entry's finding, for when its files could not be written.
triage::Finding WithoutFolder(const Entry& entry);

struct History {
  // `unstored` are rows that the folder may lack. Throws Error as shard.h says.
  explicit History(const fs::path& folder, std::vector<Row> unstored = {});

  // How many shards have no run yet: 2 if only shards 1 and 3 of 4 have been merged.
  [[nodiscard]] std::size_t MissingShards() const;
  void KeepOnly(const std::string& search);
  // Of every run. A finding that several searches have is listed once.
  [[nodiscard]] triage::Results Results(const fs::path& out, const triage::KnownList& known) const;

  std::vector<Run> runs;          // the earliest first
  std::vector<Program> programs;  // likewise
  std::vector<Entry> entries;     // likewise, and each with the count of its programs
};

// Adds rows from elsewhere to a shard of `out`. Where they replace a finding, its files move to a
// subfolder.
void Absorb(const fs::path& out, const std::string& shard, const std::vector<Row>& rows);

}  // namespace branchsmith::store
