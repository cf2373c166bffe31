// A CUDA graph's results expire when the next step starts: their memory is used again, and the next
// result may even be the same object. That is harmless as long as the script no longer reads them.
//
// Only the eager run can tell an old result from the new one, so this keeps track of which of its
// storages stand for expired ones. Storages go by TensorInfo::serial.
#pragma once

#include <deque>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "oracles/trace/event.h"
#include "oracles/trace/structure.h"

namespace branchsmith::oracles {

class Expiry {
 public:
  // Pairs the eager storages that are new in this comparison with their compiled partners.
  void Pair(const Snapshot& eager, const Snapshot& compiled, const Comparison& comparison,
            int call);
  // The compiled storages that stand for an older eager one, and here for a new one too.
  [[nodiscard]] std::vector<int> HandedOutAgain(const Snapshot& eager, const Snapshot& compiled,
                                                const Comparison& comparison) const;
  // Returns whether any of these compiled storages had a partner.
  bool Expire(std::span<const int> compiled);

  // Takes the expired tensors out of the comparison. Returns whether there were any.
  bool Hide(Snapshot& eager) const;
  bool Hide(std::vector<EarlierResult>& eager) const;
  // Says which expired result is among the eager storages that were used; empty if none is.
  [[nodiscard]] std::string FindRead(std::span<const int> used) const;

 private:
  struct Partners {
    int eager;
    int compiled;
    std::string name;
  };

  // The eager nodes whose storages have not been paired yet, and which have a partner.
  [[nodiscard]] std::vector<int> NewNodes(const Snapshot& eager,
                                          const Comparison& comparison) const;

  int newest_ = -1;  // of the eager storages
  std::deque<Partners> live_;
  std::unordered_map<int, std::string> expired_;
};

}  // namespace branchsmith::oracles
