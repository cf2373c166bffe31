// Takes a sweep's turns on one worker. A turn's samples share one graph, which costs far less than
// one for each. If the backend does not run that graph, they are tried one by one.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "harness/fuzz/campaign.h"
#include "harness/sweep/input_faults.h"
#include "harness/sweep/neighbours.h"
#include "harness/sweep/programs.h"
#include "harness/sweep/sampler.h"

namespace branchsmith::sweep {

class TurnTaker {
 public:
  TurnTaker(fuzz::Campaign& campaign, Sampler& sampler, Neighbours& neighbours,
            const std::vector<Turn>& turns, pool::Worker& worker);

  // Turns wait for each other, so that their kernels can be built together.
  void Add(std::uint64_t number);
  [[nodiscard]] bool IsFull() const { return batch_.IsFull(); }
  [[nodiscard]] bool IsEmpty() const { return batch_.IsEmpty(); }
  void TakeNext();

 private:
  using Samples = std::vector<protocol::OperatorSample>;

  // `place` tells the programs of one turn apart.
  std::optional<fuzz::Prepared> Prepare(std::uint64_t number, std::size_t place,
                                        std::span<const protocol::OperatorSample> samples);
  fuzz::Judged Judge(fuzz::Prepared prepared);
  std::vector<fuzz::Judged> JudgeEach(std::uint64_t turn, const Samples& samples);

  fuzz::Campaign& campaign_;
  Sampler& sampler_;
  Neighbours& neighbours_;
  const std::vector<Turn>& turns_;
  pool::Worker& worker_;
  generators::Probe probe_;
  InputFaults input_faults_;
  fuzz::Batch batch_;
  std::map<std::uint64_t, Samples> waiting_;  // by turn
};

}  // namespace branchsmith::sweep
