// One run's writes to its shard, and what it takes over from the runs before it. Not thread-safe.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "harness/clock.h"
#include "harness/fuzz/shard.h"
#include "harness/pool/worker.h"
#include "harness/store/history.h"
#include "harness/store/run_lock.h"

namespace branchsmith::fuzz {

struct Plan {
  fs::path out;
  std::string search;  // as in store::Run
  Shard shard;
  std::optional<std::uint64_t> seed;  // by default that of an interrupted run, or at random
  std::optional<std::uint64_t> runs;  // a number of programs, the same every time
  bool is_guided = false;
  // A sweep has the same programs every time, and goes on until all have been run.
  bool is_sweep = false;
  std::uint64_t programs_per_index = 1;  // NextIndex times this is the first one's own index
};

class Journal {
 public:
  // Reads the campaign. Throws Error if it cannot.
  explicit Journal(Plan plan);
  // Call once the versions under test are known; they decide which earlier results still count.
  void Begin(const pool::Facts& facts);

  [[nodiscard]] const store::Run& run() const { return run_; }
  // The stored findings of this search, fixed ones included.
  [[nodiscard]] const std::vector<store::Entry>& findings() const { return history_.entries; }
  // The programs of the interrupted runs that this one completes.
  [[nodiscard]] const std::vector<triage::Case>& inherited() const { return inherited_; }
  // Of any search, fixed or not. Null if there is none.
  [[nodiscard]] const store::Entry* StoredWithId(const std::string& id) const;
  // The differences that earlier runs had no time for.
  std::vector<store::Program> TakeBacklog() { return std::exchange(backlog_, {}); }
  void PlanCells(triage::Cells cells) { run_.cells = std::move(cells); }
  void Note(const std::string& fact, std::string value) {
    run_.environment[fact] = std::move(value);
  }
  void NoteMoreToDo() { run_.has_more_to_do = true; }
  [[nodiscard]] std::size_t earlier_programs() const { return earlier_programs_; }
  [[nodiscard]] double Now() const { return run_.before + stopwatch_.Seconds(); }

  // Skips the other shards' programs and those that are done.
  std::uint64_t NextIndex();

  // Written within a few seconds.
  void Add(store::Program program);
  // On the disk when it returns.
  void Add(const store::Entry& entry);
  void Flush();
  void End(bool is_finished);

 private:
  Plan plan_;
  store::History history_;
  std::vector<store::Entry> all_entries_;
  std::vector<store::Program> backlog_;
  store::Run run_;
  std::optional<store::RunLock> run_lock_;
  std::vector<store::Run> interrupted_;
  std::vector<triage::Case> inherited_;
  std::size_t earlier_programs_ = 0;
  std::set<std::uint64_t> done_;
  std::uint64_t next_index_;
  std::vector<store::Row> unwritten_;
  Stopwatch stopwatch_;
  Stopwatch since_flush_;
};

}  // namespace branchsmith::fuzz
