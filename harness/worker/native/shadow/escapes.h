// A value escapes when it goes where no bound can follow: into a Python number, NumPy, a custom
// operator or a shape. To learn what depends on it, further eager runs hand out other values from
// within its bound. Such a run is called nudged.
#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <unordered_map>

#include "oracles/evidence.h"
#include "oracles/tensors/bound.h"

namespace branchsmith::worker {

// The integers and truth values that have escaped in one event, though they could have been others.
struct Decisions {
  // Whether the runs that flip them try everything that can happen.
  [[nodiscard]] bool AreAllTried() const {
    return count == 1 && alternatives <= oracles::kMostFlips && !has_untried;
  }
  // Then its results lie between those for the ends of its range, unless it is put to odd use.
  [[nodiscard]] bool IsOneNumber() const { return count == 1 && is_number; }

  int count = 0;
  int alternatives = 0;
  bool has_untried = false;  // there are values between the alternatives, or mixtures of them
  bool has_unflipped = false;
  bool is_number = false;
  oracles::Reason reason = oracles::Reason::kNone;
};

class Escapes {
 public:
  Escapes(const oracles::Nudge& nudge, std::uint64_t seed) : nudge_(nudge), seed_(seed) {}

  void BeginEvent(int index);
  // What to hand out in the place of `real`, widened; undefined for `real` itself. Where a backend
  // does the outside code's work itself, it `rounds_anew`, and even an exact value has to move.
  at::Tensor Replace(const at::Tensor& real, oracles::Bound bound, bool rounds_anew);
  // Remembers a float that Python has read, in case it is given to an operator as it is.
  void NoteNumber(double number, const oracles::Bound& bound);
  // The radius that it had, or its negative had; 0 for any other number.
  [[nodiscard]] double RadiusOf(double number) const;
  // For a decision that no run can flip.
  void NoteUnflipped(oracles::Reason reason);

  [[nodiscard]] const Decisions& decisions() const { return decisions_; }
  [[nodiscard]] bool has_flipped() const { return has_flipped_; }
  // The largest relative radius of the floats that have escaped in the whole run; 0 if none has.
  [[nodiscard]] double widest() const { return widest_; }

 private:
  at::Tensor MoveFloats(const at::Tensor& real, oracles::Bound bound, bool rounds_anew);
  at::Tensor Flip(const at::Tensor& real, oracles::Bound bound);

  oracles::Nudge nudge_;
  std::uint64_t seed_;
  int event_ = -1;
  Decisions decisions_;
  bool has_flipped_ = false;
  double widest_ = 0;
  std::unordered_map<double, double> radii_;  // by size, of the numbers that this event has read
};

}  // namespace branchsmith::worker
