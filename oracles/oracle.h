// An oracle is one way in which a compiled run can disagree with the eager run. Each has a folder
// here, and registers itself.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "oracles/evidence.h"
#include "oracles/trace/capture.h"
#include "oracles/trace/event.h"

namespace branchsmith::oracles {

// One event as each side had it, when both have raised the same error or none.
struct EventPair {
  const Event& eager;
  const Event& compiled;
  const Promises& promises;
  bool is_marked = false;  // the script marks where it may break
};

// A whole run in which no event has differed.
struct RunPair {
  const std::string& script;
  const std::vector<MarkReached>& marks;  // that the eager run reached
  const std::vector<Frame>& frames;       // that the compiled run captured
  bool is_marked = false;
};

// Each function is optional, and its evidence gets the oracle's name from the caller.
struct Oracle {
  std::string_view name;
  Concern concern;
  // The parts of the snapshots whose differences are reported under its name.
  std::vector<Region> regions;
  std::vector<Evidence> (*judge_event)(const EventPair&) = nullptr;
  std::optional<Evidence> (*judge_run)(const RunPair&) = nullptr;
};

// Registers an oracle for the lifetime of this object.
class OracleRegistration {
 public:
  explicit OracleRegistration(Oracle oracle);
  OracleRegistration(const OracleRegistration&) = delete;
  OracleRegistration& operator=(const OracleRegistration&) = delete;
  ~OracleRegistration();

 private:
  Oracle oracle_;
};

std::string NameOfOracleFor(Region region);
// These ask the oracles in the order of their concerns.
std::vector<Evidence> JudgeEvent(const EventPair& pair);
std::optional<Evidence> JudgeRun(const RunPair& pair);

}  // namespace branchsmith::oracles
