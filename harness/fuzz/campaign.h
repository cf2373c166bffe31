// A fuzzing campaign's shared state: each cause is triaged once and counted after that.
// Thread-safe, with a worker per thread.
#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <shared_mutex>
#include <string>
#include <unordered_set>

#include "harness/fuzz/damping.h"
#include "harness/fuzz/journal.h"
#include "harness/fuzz/program_triage.h"
#include "harness/triage/findings/known.h"

namespace branchsmith::fuzz {

// Which of the waiting differences are dealt with.
enum class Effort : std::uint8_t {
  kUrgent,    // those of the backend's own that no finding could explain
  kDecisive,  // and, while no finding fails, all that could fail
  kOwn,       // all but those that are upstream of the backend
  kFull,
};

class Campaign {
 public:
  Campaign(FuzzSettings settings, Plan plan, const triage::KnownList& known,
           std::function<void(const triage::Finding&)> on_finding);

  [[nodiscard]] const FuzzSettings& settings() const { return settings_; }
  // Once, before all else. Returns how many programs it takes over from an interrupted run.
  std::size_t Begin(const pool::Facts& facts);
  // Runs the stored findings and the scripts of the project's list again, shared among the jobs.
  void Recheck(pool::Worker& worker);
  std::uint64_t NextIndex();

  // Runs and judges one program. `coverage` is as in triage::TrialSettings. A difference waits for
  // Triage.
  triage::Trial Run(const generators::Program& program, std::uint64_t index,
                    const std::string& coverage, pool::Worker& worker);
  // Deals with one waiting difference, the most urgent first. False if there was none.
  bool Triage(pool::Worker& worker, Effort effort);
  // Saves the programs that still wait. After an interruption, the next run tries them again.
  void End(bool is_finished);

  // As Policy::damping.
  [[nodiscard]] std::map<std::string, int, std::less<>> Damped() const;
  // "120 programs, 310 graphs, 2 findings"
  [[nodiscard]] std::string Tally() const;
  [[nodiscard]] triage::Results Results() const;

 private:
  // Beyond this, triage is not keeping up.
  static constexpr std::size_t kMostWaiting = 200;

  struct Waiting {
    store::Program record;
    Suspect suspect;
    bool is_in_triage = false;
  };
  struct Found {
    store::Entry entry;
    bool is_stored = false;  // by an earlier run, and still to be run again
    int repeats = 0;         // in this run
  };

  // These expect the lock to be held.
  [[nodiscard]] bool HasFailing() const;
  std::list<Waiting>::iterator NextToTriage(Effort effort);
  Found* SameAs(const triage::Finding& finding);
  void CountTo(Found& found, store::Program record);
  void SaveUnconfirmed(Waiting& waiting, const std::string& note);
  void Settle(store::Program record);
  void PassOver(Waiting& waiting);

  bool RecheckOne(pool::Worker& worker);
  void Examine(Waiting& waiting, pool::Worker& worker, bool has_time);
  bool IsRepeat(Waiting& waiting, ProgramTriage& program_triage, bool has_time);
  void Publish(triage::Finding finding, ProgramTriage& program_triage, Waiting& waiting,
               const Stopwatch& since);

  mutable std::mutex mutex_;
  std::shared_mutex rechecks_;
  Journal journal_;
  FuzzSettings settings_;
  const triage::KnownList& known_;
  std::function<void(const triage::Finding&)> on_finding_;
  std::string torch_;
  std::map<std::uint64_t, triage::Case> cases_;
  int graphs_ = 0;
  std::unordered_set<std::uint32_t> lines_;
  Damping damping_;
  std::list<Waiting> waiting_;
  std::list<Found> found_;
  std::vector<const triage::KnownBug*> unchecked_bugs_;
  std::vector<triage::Recognition> fixed_;
  std::size_t unexamined_ = 0;
  bool is_unfinished_ = false;
};

}  // namespace branchsmith::fuzz
