// A fuzzing campaign's shared state: each cause is triaged once and counted after that.
// Thread-safe, with a worker per thread.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <string>
#include <unordered_set>

#include "harness/campaign/damping.h"
#include "harness/campaign/examination.h"

namespace branchsmith::campaign {

enum class Effort : std::uint8_t {
  kUrgent,  // only a symptom of the backend's own that has no finding yet
  kQuick,   // every difference, but one with the symptom of a finding is counted to it unseen
  kFull,
};

class Campaign {
 public:
  Campaign(FuzzSettings settings, std::function<void(const triage::Finding&)> on_finding);

  [[nodiscard]] const FuzzSettings& settings() const { return settings_; }
  std::uint64_t NextIndex() { return next_index_++; }

  // Runs and judges one program. `coverage` is as in pool::Request. A difference waits for Triage.
  triage::Trial Run(const generators::Program& program, std::uint64_t index,
                    const std::string& coverage, pool::Worker& worker);
  // Deals with one waiting difference, the most urgent first. False if there was none.
  bool Triage(pool::Worker& worker, Effort effort);
  // Makes the programs that still wait inconclusive, and saves them.
  void GiveUpWaiting();

  // As Policy::damping.
  [[nodiscard]] std::map<std::string, int, std::less<>> Damped() const;
  // "120 programs, 310 graphs, 2 findings"
  [[nodiscard]] std::string Tally() const;
  [[nodiscard]] triage::Results Results() const;

 private:
  struct Waiting {
    std::uint64_t index = 0;
    Suspect suspect;
    Cause cause;
    bool is_in_triage = false;
  };
  struct Found {
    Cause cause;
    triage::Finding finding;
  };

  // These expect the lock to be held.
  void SaveUnconfirmed(const Waiting& waiting);
  Found* FirstLike(const Cause& cause);
  std::list<Waiting>::iterator NextToTriage(Effort effort);

  void Examine(const Waiting& waiting, pool::Worker& worker);

  FuzzSettings settings_;
  std::function<void(const triage::Finding&)> on_finding_;
  std::atomic<std::uint64_t> next_index_ = 0;
  mutable std::mutex mutex_;
  std::map<std::uint64_t, triage::Case> cases_;
  int graphs_ = 0;
  std::unordered_set<std::uint32_t> lines_;
  Damping damping_;
  std::list<Waiting> waiting_;
  std::vector<Found> found_;
  bool is_unfinished_ = false;
};

}  // namespace branchsmith::campaign
