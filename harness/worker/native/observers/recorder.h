// The eager run: writes every event to the trace.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_set>

#include "harness/worker/native/observers/observer.h"
#include "harness/worker/native/observers/trace_file.h"

namespace branchsmith::worker {

class Recorder : public Observer {
 public:
  explicit Recorder(const std::string& trace);

 protected:
  oracles::SnapshotLimits Prepare() override;
  void Began(LiveSnapshot& before, Instructions& instructions) override;
  void Ended(LiveSnapshot& after, Instructions& instructions) override;

 private:
  TraceWriter trace_;
  // Snapshots shrink as these run out, which keeps a long loop over a growing list linear.
  std::int64_t spare_nodes_ = 2'000'000;
  std::int64_t spare_result_nodes_ = 2'000'000;
  std::unordered_set<std::uint64_t> unstored_;
};

}  // namespace branchsmith::worker
