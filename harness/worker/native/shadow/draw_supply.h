// Gives an eager run the random numbers that the backend has drawn, in the place of its own.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "harness/worker/native/tracing/draw_watch.h"
#include "oracles/evidence.h"
#include "oracles/tensors/fairness.h"

namespace branchsmith::worker {

class DrawSupply {
 public:
  struct Offered {
    oracles::Family family = oracles::Family::kUnknown;
    at::ScalarType dtype = at::kFloat;
    bool is_coarse = false;
    std::uint64_t content = 0;
    at::Tensor quantiles;
  };

  explicit DrawSupply(const oracles::DrawReading& reading) : reading_(reading) {}

  [[nodiscard]] bool IsOn() const { return reading_.is_on; }
  [[nodiscard]] bool IsPinned() const { return reading_.is_pinned; }
  // `wanted` is how many draws eager makes in the event.
  void BeginEvent(std::vector<Offered> offered, std::size_t wanted, bool is_backward);
  void Replace(const Draw& draw);

  // How often Replace has had numbers for a draw in this event, and how often not.
  [[nodiscard]] int replaced() const { return replaced_; }
  [[nodiscard]] int missed() const { return missed_; }
  // How many of the offered draws it has used.
  [[nodiscard]] int used() const { return used_; }
  // What is wrong with the numbers that it has given out in this event; empty if nothing is.
  [[nodiscard]] const std::string& flaw() const { return flaw_; }

 private:
  // Undefined if none fits.
  at::Tensor Take(const Draw& draw);
  void LookForFlaws(const Offered& taken, const Draw& draw);

  oracles::DrawReading reading_;
  std::vector<Offered> offered_;
  // By origin. A backward pass gets its forward call's numbers, whatever the backend draws there.
  std::unordered_map<std::uint64_t, at::Tensor> given_;
  std::unordered_map<std::uint64_t, at::Tensor> given_earlier_;
  std::unordered_map<std::uint64_t, std::uint64_t> origins_;  // by the content given for them
  std::unordered_set<std::uint64_t> states_;                  // from which those were drawn
  oracles::Fairness fairness_;
  std::string flaw_;
  bool has_extra_ = false;
  bool is_backward_ = false;
  int replaced_ = 0;
  int missed_ = 0;
  int used_ = 0;
};

}  // namespace branchsmith::worker
