// Programs whose kernels are built together. Each is lowered in a first run, then the compiler runs
// once for all of them, and only then are they compared.
#pragma once

#include <cstdint>
#include <deque>
#include <string>

#include "harness/fuzz/runner.h"

namespace branchsmith::fuzz {

struct Prepared {
  generators::Program program;
  std::uint64_t index = 0;
  bool is_fresh = true;          // and not a mutant
  protocol::LowerReply lowered;  // empty if the backend has no kernels to build ahead
  triage::Swept swept;
  std::string key;            // as store::Program::key
  bool is_run_again = false;  // behind a broad fault
  protocol::Patches patches;
};

class Batch {
 public:
  // `coverage` is as in triage::TrialSettings.
  Batch(const FuzzSettings& settings, pool::Worker& worker, std::string coverage);

  [[nodiscard]] bool IsEmpty() const { return waiting_.empty(); }
  // Batches start small, so that a short campaign has its first results soon.
  [[nodiscard]] bool IsFull() const { return waiting_.size() >= size_; }
  void Add(Prepared prepared);
  // The next program, whose kernels are built.
  Prepared Take();

 private:
  void Build();

  const FuzzSettings& settings_;
  pool::Worker& worker_;
  std::string coverage_;
  std::deque<Prepared> waiting_;
  std::size_t size_;
  bool is_built_ = false;
};

}  // namespace branchsmith::fuzz
