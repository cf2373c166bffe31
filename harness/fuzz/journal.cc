#include "harness/fuzz/journal.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <tuple>
#include <utility>

#include "harness/failed_writes.h"

namespace branchsmith::fuzz {

Journal::Journal(Plan plan)
    : plan_(std::move(plan)),
      history_(plan_.out),
      all_entries_(history_.entries),
      next_index_(plan_.shard.number - 1) {
  history_.KeepOnly(plan_.search);
  std::random_device random;
  run_ = {.id = fmt::format("{:08x}{:08x}", random(), random()),
          .search = plan_.search,
          .shard = plan_.shard.Name(),
          .manner =
              fmt::format("{} {}", plan_.is_guided ? "guided" : "unguided", plan_.runs.value_or(0)),
          .seed = plan_.seed.value_or(random()),
          .started = store::Now()};
  for (const store::Run& earlier : history_.runs) {
    if (earlier.shard != run_.shard) continue;
    // A run that is still going has already resumed whatever was interrupted before it.
    const bool is_running = store::IsRunning(plan_.out, earlier.id);
    if (!is_running) run_.before += earlier.seconds;
    if (earlier.manner != run_.manner || (plan_.seed && earlier.seed != *plan_.seed)) continue;
    const bool is_interrupted = (!earlier.is_finished || earlier.has_more_to_do) && !is_running;
    if (!is_interrupted || (!interrupted_.empty() && interrupted_[0].seed != earlier.seed))
      interrupted_.clear();
    if (is_interrupted) interrupted_.push_back(earlier);
  }
  if (!interrupted_.empty()) run_.seed = interrupted_[0].seed;
}

void Journal::Begin(const pool::Facts& facts) {
  run_.environment = facts;
  // What agreed under another torch, or before the backend changed, has not been checked now.
  // The contract also decides which program has which index.
  const auto tested = [](pool::Facts of) {
    return std::tuple(of["torch"], of["backend_digest"], of["contract_digest"]);
  };
  const auto is_comparable = [&](const store::Run& earlier) {
    return earlier.seed == run_.seed && tested(earlier.environment) == tested(facts);
  };
  std::set<std::string> comparable;
  for (const store::Run& earlier : history_.runs) {
    if (is_comparable(earlier)) comparable.insert(earlier.id);
  }
  earlier_programs_ = history_.programs.size();
  const auto index_of = [&](const store::Program& each) {
    return each.index / plan_.programs_per_index;
  };
  std::set<std::uint64_t> cut_short;
  for (const store::Program& program : history_.programs) {
    if (program.judged.is_cut_short && comparable.contains(program.run))
      cut_short.insert(index_of(program));
  }
  const bool is_repeatable = plan_.runs || plan_.is_sweep;
  for (store::Program& program : std::exchange(history_.programs, {})) {
    if (!plan_.shard.Has(index_of(program))) continue;
    if (!is_repeatable && !program.waiting.empty()) {
      if (comparable.contains(program.run)) done_.insert(program.index);
      --earlier_programs_;
      backlog_.push_back(std::move(program));
      continue;
    }
    if (!comparable.contains(program.run) || cut_short.contains(index_of(program))) continue;
    const bool is_inherited = std::ranges::count(interrupted_, program.run, &store::Run::id) > 0;
    if (is_inherited || !is_repeatable) {
      done_.insert(index_of(program));
    } else {
      --earlier_programs_;  // It is run again, and its row replaced.
    }
    if (is_inherited) inherited_.push_back(std::move(program.judged));
  }
  stopwatch_ = {};
  run_lock_.emplace(plan_.out, run_.id);
  Flush();
}

const store::Entry* Journal::StoredWithId(const std::string& id) const {
  const auto found = std::ranges::find_if(
      all_entries_, [&](const store::Entry& each) { return each.finding.id == id; });
  return found == all_entries_.end() ? nullptr : &*found;
}

std::uint64_t Journal::NextIndex() {
  while (done_.contains(next_index_)) next_index_ += plan_.shard.count;
  return std::exchange(next_index_, next_index_ + plan_.shard.count);
}

void Journal::Add(store::Program program) {
  constexpr double kSecondsBetweenWrites = 2;
  program.run = run_.id;
  unwritten_.push_back(RowOf(program, run_));
  if (since_flush_.Seconds() > kSecondsBetweenWrites) Flush();
}

void Journal::Add(const store::Entry& entry) {
  unwritten_.push_back(RowOf(entry));
  Flush();
}

void Journal::End(bool is_finished) {
  run_.is_finished = is_finished;
  if (!run_.environment.empty()) Flush();
}

void Journal::Flush() {
  run_.seconds = stopwatch_.Seconds();
  unwritten_.push_back(RowOf(run_));
  // Rows that find no room wait for the next attempt.
  if (TryWriting([&] { store::AddRows(store::ShardFile(plan_.out, run_.shard), unwritten_); }))
    unwritten_.clear();
  since_flush_ = {};
}

}  // namespace branchsmith::fuzz
