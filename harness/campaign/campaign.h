// A fuzzing campaign's shared state: each kind of difference is triaged once and counted after
// that. Thread-safe, with a worker per thread.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <unordered_set>

#include "generators/policy.h"
#include "harness/campaign/damping.h"
#include "harness/files.h"
#include "harness/triage/trial.h"

namespace branchsmith::campaign {

struct FuzzSettings {
  std::uint64_t seed = 0;
  std::string backend;
  generators::Policy policy;
  double timeout = 0;
  bool triages = true;
  fs::path out;
};

class Campaign {
 public:
  Campaign(FuzzSettings settings, std::function<void(const triage::Finding&)> on_finding);

  [[nodiscard]] const FuzzSettings& settings() const { return settings_; }
  std::uint64_t NextIndex() { return next_index_++; }

  // Runs and judges one program. `coverage` is as in pool::Request. A difference of a new kind
  // waits for Triage.
  triage::Trial Run(const generators::Program& program, std::uint64_t index,
                    const std::string& coverage, pool::Worker& worker);
  // Confirms one waiting difference, the backend's own first. False if there was none, or with
  // `only_own` none of those.
  bool Triage(pool::Worker& worker, bool only_own);

  // As Policy::damping.
  [[nodiscard]] std::map<std::string, int, std::less<>> Damped() const;
  // "120 programs, 310 graphs, 2 findings"
  [[nodiscard]] std::string Tally() const;
  // A difference that still waits makes its program inconclusive.
  [[nodiscard]] triage::Results Results() const;

 private:
  struct Suspect {
    std::uint64_t index = 0;
    std::string source;
    triage::Trial trial;
    std::vector<triage::Rung> rungs;
  };
  struct Kind {
    std::deque<Suspect> waiting;
    bool is_own = false;  // of a backend other than eager
    bool is_in_triage = false;
    std::optional<triage::Finding> finding;
  };

  void Report(Suspect suspect);
  // Empty if the difference does not stand; `suspect.trial` then says why.
  std::optional<triage::Finding> Examine(Suspect& suspect, pool::Worker& worker) const;

  FuzzSettings settings_;
  std::function<void(const triage::Finding&)> on_finding_;
  std::atomic<std::uint64_t> next_index_ = 0;
  mutable std::mutex mutex_;
  std::map<std::uint64_t, triage::Case> cases_;
  int graphs_ = 0;
  std::unordered_set<std::uint32_t> lines_;
  Damping damping_;
  std::map<std::string, Kind> kinds_;
  std::vector<std::string> found_;  // the kinds, in the order of their findings
};

}  // namespace branchsmith::campaign
