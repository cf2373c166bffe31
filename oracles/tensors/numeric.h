// Decides whether two tensors of one dtype and shape differ by more than rounding.
#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <vector>

#include "oracles/evidence.h"

namespace branchsmith::oracles {

enum class Closeness : std::uint8_t {
  kEqual,       // as numbers; NaN payloads may differ
  kSignOfZero,  // equal but for 0.0 against -0.0
  kLastBits,    // a few units in the last place: rounding, without need of a reference
  kFar,
};

Closeness HowClose(const at::Tensor& eager, const at::Tensor& compiled);

// What else the eager computation of one tensor could have given. All are float64 or complex128 if
// they round.
struct Alternatives {
  at::Tensor rerun;  // a second eager run
  at::Tensor exact;  // the same operators in float64; undefined if that was not possible
  std::vector<at::Tensor> rounded;    // with simulated rounding
  std::vector<at::Tensor> undefined;  // with other choices wherever behaviour is undefined
  at::Tensor redrawn;                 // with other random numbers, if the backend may draw its own
  bool stream_differs = false;        // the compiled side is known to have drawn other numbers
  double coarsest_epsilon = 0;        // among the dtypes that the call computed in
  double slack = 0;                   // relative error from untracked steps, such as `.item()`
};

struct NumericVerdict {
  Reason reason = Reason::kNone;  // why the difference is harmless, if it is
  std::int64_t element = 0;       // flat index of the element that shows it best
  double gap = 0;                 // between the sides, there
};

NumericVerdict JudgeValues(const at::Tensor& eager, const at::Tensor& compiled,
                           const Alternatives& alternatives);

}  // namespace branchsmith::oracles
