// Runs each ATen operator of an eager call several more times, on alternative histories: in
// float64, with simulated rounding, with other choices where behaviour is undefined, and with other
// random numbers. Control flow follows the real values, so the script cannot tell.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "harness/worker/native/python.h"
#include "oracles/tensors/numeric.h"
#include "oracles/tensors/rounding.h"
#include "oracles/tensors/shadow_memory.h"

namespace branchsmith::worker {

// What runtime/shadow.py reads from an operator's schema.
struct OperatorFacts {
  std::string name;
  bool is_opaque = false;  // not ATen's, so it may have effects and must run only once
  bool is_view = false;
  bool is_seeded = false;
  std::vector<std::string> arguments;
  std::vector<std::string> written;
  BRANCHSMITH_FIELDS(name, is_opaque, is_view, is_seeded, arguments, written)
};

class ShadowRun {
 public:
  // `helpers` is the module shadow.py.
  ShadowRun(py::object helpers, std::uint64_t seed);

  // The body of `__torch_dispatch__`.
  py::object Dispatch(const py::object& op, const py::tuple& args, const py::dict& kwargs);

  void BeginEvent();
  void Forget(const at::Tensor& tensor) { memory_.Forget(tensor); }
  [[nodiscard]] oracles::Alternatives AlternativesOf(const at::Tensor& tensor) const;

  // Why a number that Python read in this event, and may have branched on, could have been another:
  // rounding, undefined behaviour or random numbers.
  [[nodiscard]] oracles::Reason unstable_decision() const { return unstable_decision_; }
  // Whether random numbers were drawn for a tensor that is not contiguous.
  [[nodiscard]] bool has_strided_draw() const { return has_strided_draw_; }
  // How far rounding may have moved a Python float of this size.
  [[nodiscard]] double FloatTolerance(double size) const;

 private:
  class Call;

  // In this lane the script could have gone another way, as when `x.sum() > 0` flips.
  void NoteUnstableDecision(int lane);
  // Widens the tolerance, for values that were computed where the lanes cannot follow.
  void AllowUntrackedError(double epsilon);

  py::object helpers_;
  oracles::ShadowMemory memory_;
  std::vector<oracles::Disturbance> disturbances_;
  std::unordered_map<PyObject*, std::pair<py::object, OperatorFacts>> facts_;
  oracles::Reason unstable_decision_ = oracles::Reason::kNone;
  double coarsest_epsilon_ = 0;
  double slack_ = 0;
  double scalar_noise_ = 0;
  bool has_rounded_ = false;
  bool has_strided_draw_ = false;
};

}  // namespace branchsmith::worker
