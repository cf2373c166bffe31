#include "harness/worker/native/shadow/shadow_run.h"

#include <ATen/ExpandUtils.h>
#include <c10/util/ScopeExit.h>

#include <algorithm>
#include <cmath>
#include <string_view>

#include "oracles/tensors/draws.h"
#include "oracles/tensors/non_finite.h"
#include "oracles/tensors/propagation.h"
#include "oracles/tensors/resampling.h"
#include "oracles/tensors/rounding.h"
#include "oracles/tensors/undefined.h"
#include "oracles/tensors/values.h"

namespace branchsmith::worker {
namespace {

using oracles::Bound;
using oracles::Bounds;
using oracles::Operand;
using oracles::Operation;
using oracles::ShadowMemory;
using oracles::Tensors;
using oracles::Unobserved;

// For code that a backend replaces with its own, of which nothing else is known.
constexpr double kForeignUlps = 16;

Bound WithForeignRounding(Bound bound, const at::Tensor& real) {
  AddRounding(bound, real.scalar_type(), {.ulps = kForeignUlps});
  return bound;
}

}  // namespace

ShadowRun::ShadowRun(py::object helpers, std::uint64_t seed, const oracles::Nudge& nudge,
                     const oracles::DrawReading& reading)
    : helpers_(std::move(helpers)),
      seed_(seed),
      escapes_(nudge, (seed << 8U) + nudge.shift),
      supply_(reading) {}

void ShadowRun::BeginEvent(int index, bool is_backward, bool draws_differ,
                           const oracles::Contract& contract) {
  precision_ = contract.precision == "bfloat16"  ? at::kBFloat16
               : contract.precision == "float16" ? at::kHalf
               : contract.precision == "float32" ? at::kFloat
                                                 : at::kDouble;
  has_narrow_steps_ = contract.narrow_steps;
  escapes_.BeginEvent(index);
  memory_.SetInBackward(is_backward);
  draws_differ_ = draws_differ;
}

Bound ShadowRun::BoundOf(const at::Tensor& tensor) const {
  return oracles::WithUnseenWrites(memory_.Read(tensor), tensor);
}

Bound ShadowRun::BoundInPrecision(const at::Tensor& tensor) const {
  Bound bound = BoundOf(tensor);
  const double epsilon = oracles::EpsilonOf(tensor.scalar_type());
  if (epsilon > 0 && epsilon < oracles::EpsilonOf(precision_)) {
    AddRounding(bound, precision_);
    bound.history.has_short_factors = true;
  }
  return bound;
}

Bound ShadowRun::BoundOfArray(const at::Tensor& array) {
  return WithForeignRounding(BoundOf(array), array);
}

at::Tensor ShadowRun::Read(const at::Tensor& tensor) {
  const Unobserved unobserved;
  if (!ShadowMemory::Covers(tensor)) return tensor;
  const at::Tensor other = escapes_.Replace(tensor, BoundOf(tensor), /*rounds_anew=*/true);
  return other.defined() ? other : tensor;
}

void ShadowRun::Share(const at::Tensor& tensor) {
  const at::Tensor other = Read(tensor);
  const Unobserved unobserved;
  if (!other.is_same(tensor)) oracles::Overwrite(tensor, other);
  if (memory_.Has(tensor)) memory_.Write(tensor, oracles::Exactly(tensor));
}

void ShadowRun::Receive(const at::Tensor& tensor, const at::Tensor& center,
                        const at::Tensor& radius, const Tensors& sources, int summed_ranks) {
  const Unobserved unobserved;
  Bound bound{.center = center, .radius = radius};
  for (const at::Tensor& source : sources) {
    oracles::History history = memory_.Read(source).history;
    // A buffer that the collective fills has been uninitialised.
    if (history.reason == oracles::Reason::kUndefined) history = {};
    bound.history.Merge(history);
  }
  if (summed_ranks > 1) AddRounding(bound, tensor.scalar_type(), {.ulps = 1.0 * summed_ranks});
  oracles::Calibrate(bound, tensor, /*may_narrow=*/false);
  memory_.Write(tensor, bound);
}

py::object ShadowRun::Dispatch(const py::object& mode, const py::object& op, const py::tuple& args,
                               const py::dict& kwargs) {
  auto found = operators_.find(op.ptr());
  if (found == operators_.end()) {
    Operator added{op, FromPython<OperatorFacts>(helpers_.attr("facts")(op)),
                   helpers_.attr("decomposition")(op)};
    found = operators_.emplace(op.ptr(), std::move(added)).first;
  }
  const Operator& known = found->second;
  OperatorCall call(known.facts, op, args, kwargs);
  const auto is_covered = [](const Operand& each) { return ShadowMemory::Covers(each.real); };
  if (known.facts.is_view) return RunView(call);
  if (known.facts.is_opaque || !std::ranges::all_of(call.operation.operands, is_covered))
    return RunOpaque(call);
  return Follow(call, known, mode, kwargs);
}

py::object ShadowRun::RunOpaque(OperatorCall& call) {
  const bool gives_number = call.facts.name == "_local_scalar_dense";
  const bool rounds_anew = gives_number || call.facts.is_higher_order;
  Tensors substitutes;
  for (const Operand& operand : call.operation.operands) {
    const Unobserved unobserved;
    const at::Tensor& real = operand.real;
    at::Tensor& other = substitutes.emplace_back();
    if (!memory_.Has(real) && !(rounds_anew && ShadowMemory::Covers(real))) continue;
    other = escapes_.Replace(real, BoundOf(real), rounds_anew);
    if (gives_number && !other.defined() && real.is_floating_point())
      escapes_.NoteNumber(real.item<double>(), BoundOf(real));
    if (!other.defined() || gives_number) continue;
    if (operand.is_written) {
      oracles::Overwrite(real, std::exchange(other, {}));
    } else {
      other = real.new_empty_strided(real.sizes(),
                                     at::infer_dense_strides(real.sizes(), real.strides()))
                  .copy_(other);
    }
  }
  py::object real = call.Run(std::move(substitutes));
  const Unobserved unobserved;
  for (const at::Tensor& target : call.Targets()) {
    if (memory_.Has(target)) memory_.Write(target, oracles::Exactly(target));
  }
  for (const at::Tensor& result : call.facts.is_higher_order ? call.operation.results : Tensors()) {
    if (ShadowMemory::Covers(result)) memory_.Write(result, BoundOfArray(result));
  }
  return real;
}

py::object ShadowRun::RunView(OperatorCall& call) {
  py::object real = call.Run();
  if (!IsTensor(real) || call.operation.operands.empty()) return real;
  const Unobserved unobserved;
  const at::Tensor& view = TensorOf(real);
  const at::Tensor& base = call.operation.operands.front().real;
  if (!ShadowMemory::Covers(view)) return real;
  // A storage that cannot grow is NumPy's, and what computed it was not seen.
  if (call.facts.name == "lift_fresh" && !view.storage().resizable())
    memory_.Write(view, BoundOfArray(view));
  // A bound says nothing about the bits.
  if (memory_.Has(base) && !memory_.Has(view)) Share(base);
  return real;
}

void ShadowRun::ReadOperands(OperatorCall& call) {
  const std::string_view family = oracles::ProductFamilyOf(call.facts.name);
  for (Operand& operand : call.operation.operands) {
    const at::Tensor& real = operand.real;
    const bool is_overwritten = operand.is_written && call.facts.name == "copy";
    operand.bound = is_overwritten ? oracles::Exactly(real) : BoundInPrecision(real);
    operand.is_foldable = !family.empty() && (operand.name == "weight" || operand.name == "mat2") &&
                          oracles::Rounds(real) && helpers_.attr("folds_weights")().cast<bool>();
    if (family.empty() || real.scalar_type() != at::kFloat ||
        !oracles::IsFactor(call.facts.name, operand.name)) {
      continue;
    }
    const auto bits_for = [&](std::string_view of) {
      const std::string device = c10::DeviceTypeName(real.device().type(), /*lower_case=*/true);
      return oracles::MantissaBitsOf(TextOf(helpers_.attr("permitted")(of, device)));
    };
    // A convolution or a recurrent layer may be computed by matrix products.
    const int own = bits_for(family);
    operand.mantissa_bits = own > 0 ? own : bits_for("matmul");
  }
}

// A kernel checks each index as it comes to it, and may by then have written at the others.
py::object ShadowRun::RunOrLeaveOpen(OperatorCall& call) {
  try {
    return call.Run();
  } catch (const py::error_already_set& error) {
    const Unobserved unobserved;
    const bool is_bad_index = std::ranges::any_of(call.operation.operands, &Operand::IsIndex) &&
                              TextOf(py::str(error.value())).find("out of ") != std::string::npos;
    for (const Operand& operand : call.operation.operands) {
      if (is_bad_index && operand.is_written && ShadowMemory::Covers(operand.real))
        memory_.Write(operand.real, oracles::Unbounded(operand.real, oracles::Reason::kUndefined));
    }
    throw;
  }
}

py::object ShadowRun::Follow(OperatorCall& call, const Operator& known, const py::object& mode,
                             const py::dict& kwargs) {
  Operation& operation = call.operation;
  operation.precision = precision_;
  operation.has_narrow_steps = has_narrow_steps_;
  const bool may_decompose = !known.decomposition.is_none() && !being_decomposed_.contains(&known);
  // The real call may overwrite what the bounds are computed from.
  Tensors originals;
  for (const Operand& operand : operation.operands) {
    const Unobserved unobserved;
    const bool is_copied = may_decompose && operand.is_written;
    originals.push_back(is_copied ? operand.real.clone() : operand.real);
    if (is_copied && memory_.Has(operand.real))
      memory_.Write(originals.back(), oracles::Copied(BoundOf(operand.real)));
  }
  if (call.Writes()) {
    const Unobserved unobserved;
    ReadOperands(call);
  }
  const py::object generators =
      call.facts.is_seeded ? helpers_.attr("Generators")(kwargs) : py::object();
  const int replaced = supply_.replaced();
  const int missed = supply_.missed();
  py::object real = RunOrLeaveOpen(call);
  const bool is_supplied = supply_.replaced() > replaced && supply_.missed() == missed;
  if (operation.results.empty() || !std::ranges::all_of(operation.results, ShadowMemory::Covers))
    return real;

  const bool has_drawn = generators && generators.attr("have_moved")().cast<bool>();
  operation.run = [&](const Tensors& values, int power) {
    if (!has_drawn) return call.Repeat(values, power, /*is_wide=*/true);
    // In another dtype it would draw other numbers.
    generators.attr("rewind")();
    const at::RecordFunctionGuard supplied_again(is_supplied);
    const auto restore = c10::make_scope_exit([&] { generators.attr("restore")(); });
    return call.Repeat(values, power, /*is_wide=*/false);
  };
  const bool is_redrawn = has_drawn && draws_differ_ && !is_supplied;
  const bool is_open = std::ranges::any_of(operation.operands, [&](const Operand& operand) {
    return memory_.HasStorageOf(operand.real) ||
           operation.DtypeOf(operand.real) != operand.real.scalar_type();
  });
  const bool is_same_draw = has_drawn && !is_redrawn && oracles::IgnoresOperands(operation);
  const bool is_empty = oracles::LeavesUninitialised(operation);
  const bool needs_rule =
      !is_redrawn && !is_same_draw && !is_empty && (is_open || oracles::MayOpenBounds(operation));

  Bounds bounds;
  // torch's decompositions widen 16 bits, and interpolate bytes in just one of the correct ways.
  const bool interpolates_bytes =
      oracles::Interpolates(operation) && !oracles::Rounds(operation.results.front());
  if (needs_rule && may_decompose && operation.Kind() == oracles::OperatorKind::kOther &&
      !operation.RoundsOnTheWay() && !interpolates_bytes)
    bounds = Decompose(call, known, mode, originals);
  const Unobserved unobserved;
  if (bounds.empty() && (needs_rule || is_redrawn)) {
    if (!call.Writes()) ReadOperands(call);
    bounds = is_redrawn ? oracles::BoundDraw(operation, draws_++) : PropagateOrEscape(call, real);
  }
  oracles::OpenNonFinite(operation, bounds);
  if (is_empty) bounds = {oracles::MarkUninitialised(operation.results.front())};
  for (Bound& bound : bounds)
    bound.history.is_gradient |= operation.name.find("_backward") != std::string::npos;
  Keep(operation.results, std::move(bounds));
  return real;
}

Bounds ShadowRun::Decompose(OperatorCall& call, const Operator& known, const py::object& mode,
                            const Tensors& originals) {
  const Operation& operation = call.operation;
  Tensors parts;
  {
    being_decomposed_.insert(&known);
    const auto done = c10::make_scope_exit([&] { being_decomposed_.erase(&known); });
    py::list results;
    for (const at::Tensor& result : operation.results) results.append(ObjectOf(result));
    parts = call.Apply(known.decomposition.attr("under")(mode, results), originals);
  }
  const Unobserved unobserved;
  if (parts.size() != operation.results.size()) return {};
  Bounds bounds;
  for (std::size_t r = 0; r < parts.size(); ++r) {
    const at::Tensor& real = operation.results[r];
    // An empty result stands for one that this mode of the operator does not give.
    if (real.numel() > 0 &&
        (parts[r].sizes() != real.sizes() || oracles::Rounds(parts[r]) != oracles::Rounds(real)))
      return {};
    bounds.push_back(real.numel() == 0 ? oracles::Exactly(real)
                                       : oracles::Copied(BoundOf(parts[r])));
  }
  // Backends use torch's decompositions too, so a fault in one must not move the center.
  if (!known.decomposition.attr("is_ours").cast<bool>()) {
    if (!call.Writes()) ReadOperands(call);
    try {
      const Tensors centers = operation.Evaluate(oracles::CentersOf(operation.OperandBounds()));
      for (std::size_t r = 0; r < bounds.size(); ++r)
        bounds[r] = oracles::FoldedAround(std::move(bounds[r]), centers[r]);
    } catch (const oracles::Unfollowable&) {
      return {};
    }
  }
  for (std::size_t r = 0; r < bounds.size(); ++r) {
    oracles::Calibrate(bounds[r], operation.results[r], /*may_narrow=*/false);
    oracles::ListDroppedNan(operation.results[r], bounds[r]);
  }
  return bounds;
}

Bounds ShadowRun::WithRadiiOfNumbers(OperatorCall& call, Bounds bounds) const {
  const Tensors centers = oracles::CentersOf(call.operation.OperandBounds());
  for (const auto& [name, number] : call.Floats()) {
    const double radius = escapes_.RadiusOf(number);
    if (radius == 0 || !std::isfinite(radius)) continue;
    const auto restore = c10::make_scope_exit([&] { call.SetNumber(name, number); });
    Tensors reach(bounds.size());
    for (const double other : {number - radius, number + radius}) {
      call.SetNumber(name, other);
      const Tensors moved = call.operation.Evaluate(centers);
      for (std::size_t r = 0; r < bounds.size(); ++r)
        reach[r] = oracles::Larger(reach[r], oracles::Gaps(moved[r], bounds[r].center));
    }
    for (std::size_t r = 0; r < bounds.size(); ++r) {
      bounds[r].radius = oracles::InQuadrature(bounds[r].radius, reach[r]);
      // All elements share this error, so eager's are no sample of it.
      bounds[r].history.Merge({.has_steps = true});
    }
  }
  return bounds;
}

Bounds ShadowRun::PropagateOrEscape(OperatorCall& call, py::object& real) {
  Operation& operation = call.operation;
  // First as it is, then without the bounds of its integers, and then without any.
  for (int attempt = 0; attempt < 3; ++attempt) {
    Tensors substitutes;
    for (Operand& operand : operation.operands) {
      at::Tensor& other = substitutes.emplace_back();
      if (attempt < (oracles::Rounds(operand.real) ? 2 : 1) || !operand.bound.IsOpen()) continue;
      if (call.Writes()) {
        escapes_.NoteUnflipped(operand.bound.history.reason);
      } else {
        other = escapes_.Replace(operand.real, operand.bound, /*rounds_anew=*/false);
      }
      if (other.defined()) other = other.to(operand.real.scalar_type());
      operand.bound = operand.is_written ? Bound{operand.bound.center}
                                         : oracles::Exactly(other.defined() ? other : operand.real);
    }
    if (std::ranges::any_of(substitutes, &at::Tensor::defined)) real = call.Run(substitutes);
    try {
      return WithRadiiOfNumbers(call, oracles::Propagate(operation, seed_));
    } catch (const oracles::Unfollowable&) {
      continue;
    } catch (const c10::Error&) {
      break;
    }
  }
  unbounded_.push_back(operation.name);
  Bounds bounds;
  for (const at::Tensor& result : operation.results)
    bounds.push_back(oracles::Unbounded(result, oracles::Reason::kRounding));
  return bounds;
}

void ShadowRun::Keep(const Tensors& results, Bounds bounds) {
  for (std::size_t r = 0; r < results.size(); ++r) {
    if (r < bounds.size()) {
      memory_.Write(results[r], bounds[r]);
    } else if (memory_.HasStorageOf(results[r])) {
      memory_.Write(results[r], oracles::Exactly(results[r]));
    }
  }
}

}  // namespace branchsmith::worker
