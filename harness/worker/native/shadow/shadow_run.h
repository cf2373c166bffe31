// Follows each ATen operator of an eager call, and keeps a bound for every tensor that it makes.
// The script sees the real values, so it cannot tell.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "harness/worker/native/python.h"
#include "harness/worker/native/shadow/draw_supply.h"
#include "harness/worker/native/shadow/escapes.h"
#include "harness/worker/native/shadow/operator_call.h"
#include "oracles/tensors/shadow_memory.h"
#include "oracles/trace/contract.h"

namespace branchsmith::worker {

class ShadowRun {
 public:
  // `helpers` is the module shadow.py.
  ShadowRun(py::object helpers, std::uint64_t seed, const oracles::Nudge& nudge,
            const oracles::DrawReading& reading);

  // The body of `__torch_dispatch__`.
  py::object Dispatch(const py::object& mode, const py::object& op, const py::tuple& args,
                      const py::dict& kwargs);
  // For values that Python reads without an operator. Returns the tensor to read instead.
  at::Tensor Read(const at::Tensor& tensor);
  // For memory that NumPy may read and write from now on.
  void Share(const at::Tensor& tensor);
  // For a collective, which has made `center` and `radius` from those of each rank's `sources` as
  // it has made `tensor` from their values.
  void Receive(const at::Tensor& tensor, const at::Tensor& center, const at::Tensor& radius,
               const oracles::Tensors& sources, int summed_ranks);

  // If the backend `draws_differ`, each random operator may give anything in its range, unless the
  // supply has numbers for it.
  void BeginEvent(int index, bool is_backward, bool draws_differ,
                  const oracles::Contract& contract);
  [[nodiscard]] oracles::Bound BoundOf(const at::Tensor& tensor) const;
  // The same for a tensor that a backend takes or returns, and may round to its own precision.
  [[nodiscard]] oracles::Bound BoundInPrecision(const at::Tensor& tensor) const;
  // The same for an array that NumPy has computed, and that a backend computes its own way.
  oracles::Bound BoundOfArray(const at::Tensor& array);

  DrawSupply& supply() { return supply_; }
  oracles::ShadowMemory& memory() { return memory_; }
  [[nodiscard]] const Escapes& escapes() const { return escapes_; }
  // The operators whose results have had no bound since this was last asked.
  std::vector<std::string> TakeUnbounded() { return std::exchange(unbounded_, {}); }

 private:
  struct Operator {
    py::object op;  // keeps its address from being reused
    OperatorFacts facts;
    py::object decomposition;  // None if there is none
  };

  py::object RunOpaque(OperatorCall& call);
  py::object RunView(OperatorCall& call);
  py::object RunOrLeaveOpen(OperatorCall& call);
  py::object Follow(OperatorCall& call, const Operator& known, const py::object& mode,
                    const py::dict& kwargs);
  void ReadOperands(OperatorCall& call);
  // Empty if the decomposition does not cover this call.
  oracles::Bounds Decompose(OperatorCall& call, const Operator& known, const py::object& mode,
                            const oracles::Tensors& originals);
  // Where other values would give another shape, they escape. May run the call again for `real`.
  oracles::Bounds PropagateOrEscape(OperatorCall& call, py::object& real);
  // For arguments that were read from a tensor, as in `x * y.item()`.
  oracles::Bounds WithRadiiOfNumbers(OperatorCall& call, oracles::Bounds bounds) const;
  void Keep(const oracles::Tensors& results, oracles::Bounds bounds);

  py::object helpers_;
  std::uint64_t seed_;
  oracles::ShadowMemory memory_;
  Escapes escapes_;
  DrawSupply supply_;
  std::unordered_map<PyObject*, Operator> operators_;
  std::unordered_set<const Operator*> being_decomposed_;
  std::vector<std::string> unbounded_;
  at::ScalarType precision_ = at::kDouble;
  bool has_narrow_steps_ = false;
  bool draws_differ_ = false;
  int draws_ = 0;
};

}  // namespace branchsmith::worker
