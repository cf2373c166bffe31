// A fuzzing campaign's shared state: each kind of difference is triaged once and counted after
// that.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <string>

#include "harness/files.h"
#include "harness/triage/trial.h"

namespace branchsmith::campaign {

struct FuzzSettings {
  std::uint64_t seed = 0;
  std::string backend;
  double timeout = 0;
  bool triages = true;
  fs::path out;
};

class Campaign {
 public:
  Campaign(FuzzSettings settings, std::function<void(const triage::Finding&)> on_finding);

  // Generates, runs and judges one program. Thread-safe, with a worker per thread.
  void RunProgram(std::uint64_t index, pool::Worker& worker);

  // "120 programs, 310 graphs, 2 findings"
  [[nodiscard]] std::string Tally() const;
  [[nodiscard]] triage::Results Results() const;

 private:
  // Returns the program's case, whose verdict triage may have changed.
  triage::Case Triage(triage::Trials& trials, const triage::Trial& trial);
  triage::Finding MakeFinding(oracles::Evidence evidence, std::vector<triage::Rung> rungs) const;
  void Publish(const std::string& kind, const triage::Finding& finding);

  FuzzSettings settings_;
  std::function<void(const triage::Finding&)> on_finding_;
  mutable std::mutex mutex_;
  std::map<std::uint64_t, triage::Case> cases_;
  int graphs_ = 0;
  struct Kind {
    int programs = 0;
    std::string finding;  // its id; empty while it is being triaged
  };
  std::map<std::string, Kind> kinds_;
  std::vector<triage::Finding> findings_;
};

}  // namespace branchsmith::campaign
