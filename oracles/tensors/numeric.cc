#include "oracles/tensors/numeric.h"

#include <ATen/TensorOperators.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "oracles/tensors/doubles.h"
#include "oracles/tensors/values.h"

namespace branchsmith::oracles {
namespace {

// Radii are added as squares, which vanish below this.
constexpr double kSmallestRadiusOfSum = 1e-150;

// Tensors are read in pieces of this many elements, so that judging needs little memory.
constexpr std::int64_t kChunk = 1 << 16;
// A few nudged runs may by chance move an element less than a backend does.
constexpr double kNudgeMargin = 2;
// Errors that many elements share have longer tails than independent ones.
constexpr double kGradientMargin = 2;
// An integer that follows floats does so in steps, of which a few runs show even less.
constexpr double kStepMargin = 8;

at::Tensor Flat(const at::Tensor& tensor) {
  return tensor.defined() ? tensor.reshape({-1}) : tensor;
}

at::Tensor Chunk(const at::Tensor& flat, std::int64_t first) {
  return flat.defined() ? flat.slice(0, first, first + kChunk) : flat;
}

// In a deep network many ReLUs may flip, and so its gradients have wide bounds. A flip scatters
// their elements, though, and does not scale them. So an error that is nearly all one factor is
// wrong.
class Scaling {
 public:
  Scaling(const Reference& reference, const at::Tensor& compiled) {
    const History& history = reference.bound.history;
    if (!history.is_gradient || !history.has_steps || history.epsilon > EpsilonOf(at::kFloat) ||
        history.reason != Reason::kRounding || !reference.nudged.empty() ||
        !compiled.is_floating_point()) {
      return;
    }
    const Doubles values(Chunk(Flat(reference.eager), 0));
    const Doubles others(Chunk(Flat(compiled), 0));
    const Doubles exact(Chunk(Flat(reference.bound.center), 0));
    double noise = 0;
    double energy = 0;
    double along = 0;
    double errors = 0;
    double largest = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      noise += (values[i] - exact[i]) * (values[i] - exact[i]);
      energy += values[i] * values[i];
      along += values[i] * (others[i] - values[i]);
      errors += (others[i] - values[i]) * (others[i] - values[i]);
      largest = std::max(largest, values[i] * values[i]);
    }
    if (!(energy > kElements * largest) || !std::isfinite(errors)) return;
    // A gradient that is zero but for one rounding error is all that error's factor.
    if (16 * noise > energy) return;
    measured = std::abs(along / energy);
    const double scatter = std::sqrt(std::max((errors / energy) - (measured * measured), 0.0));
    allowed = std::max({kLeast, 2 * history.common_factor, kScatters * scatter});
  }

  double measured = 0;
  double allowed = kInfinity;

 private:
  static constexpr double kElements = 8;  // that must be about as large as the largest
  static constexpr double kLeast = 2e-3;
  static constexpr double kScatters = 8;
};

// The flat index of an element that equals another in its row; -1 if there is none.
std::int64_t FindRepeat(const at::Tensor& indices, std::int64_t dim) {
  const auto [sorted, order] = indices.sort(true, dim, false);
  const at::Tensor repeats = sorted.diff(1, dim, sorted.narrow(dim, 0, 1) - 1).eq(0);
  const at::Tensor places = repeats.scatter(dim, order, repeats).reshape({-1}).nonzero();
  return places.numel() == 0 ? -1 : places[0].item<std::int64_t>();
}

Reference Flattened(Reference reference) {
  Bound& bound = reference.bound;
  if (bound.history.is_gradient && bound.radius.defined())
    bound.radius = bound.radius * kGradientMargin;
  for (at::Tensor* tensor :
       {&reference.eager, &reference.rerun, &reference.bound.center, &reference.bound.radius})
    *tensor = Flat(*tensor);
  for (at::Tensor& choice : reference.bound.choices) choice = Flat(choice);
  for (NudgedValues& run : reference.nudged) {
    run.values = Flat(run.values);
    run.radius = Flat(run.radius);
  }
  return reference;
}

// One chunk of a flattened reference, and of the compiled side's values.
class Elements {
 public:
  Elements(const Reference& flat, const at::Tensor& compiled_values, std::int64_t first)
      : eager(Chunk(flat.eager, first)),
        compiled(Chunk(compiled_values, first)),
        rerun(Chunk(flat.rerun, first)),
        center(Chunk(flat.bound.center, first)),
        radius(Chunk(flat.bound.radius, first)),
        nudged_(flat.nudged),
        last_bits_(LastBits(flat.eager.scalar_type())),
        largest_(LargestFinite(flat.eager.scalar_type())),
        has_sums_(flat.bound.history.has_sums),
        // Doubles cannot tell large integers apart.
        unequal_(Rounds(flat.eager) ? at::Tensor()
                                    : Chunk(flat.eager, first).ne(Chunk(compiled_values, first))) {
    for (const at::Tensor& choice : flat.bound.choices) choices_.emplace_back(Chunk(choice, first));
    for (const NudgedValues& run : flat.nudged) {
      nudged_values_.emplace_back(Chunk(run.values, first));
      nudged_radii_.emplace_back(Chunk(run.radius, first));
    }
  }

  [[nodiscard]] double Gap(std::size_t i) const {
    return std::max(Distance(eager[i], compiled[i]), unequal_[i]);
  }
  [[nodiscard]] double LastBitsOf(std::size_t i) const { return last_bits_ * SizeOf(eager[i]); }

  // From the compiled side to the nearest value that the bound is around.
  [[nodiscard]] double Error(std::size_t i) const {
    if (choices_.empty())
      return std::max(Distance(compiled[i], center[i]), radius[i] == 0 ? unequal_[i] : 0);
    double error = kInfinity;
    for (const Doubles& choice : choices_)
      error = std::min(error, Distance(compiled[i], choice[i]));
    return error;
  }

  [[nodiscard]] bool IsRuledOut(std::size_t i) const {
    return !choices_.empty() && Error(i) > (2 * radius[i]) + LastBitsOf(i);
  }

  [[nodiscard]] bool IsWithinBound(std::size_t i) const {
    if (Gap(i) <= LastBitsOf(i) || Error(i) <= radius[i]) return true;
    // The radius is the center's, and leaves out the last rounding of another choice.
    if (!choices_.empty() && Error(i) <= last_bits_ * SizeOf(compiled[i])) return true;
    if (has_sums_ && Gap(i) < kSmallestRadiusOfSum) return true;
    // An overflow on the way may end as an infinity or as NaN.
    const bool may_overflow =
        !std::isfinite(eager[i]) || std::abs(center[i]) + radius[i] > largest_;
    // Only a partial sum can overflow against the sign that eager and the exact value share.
    const bool has_other_sign = !has_sums_ && std::abs(center[i]) > radius[i] &&
                                compiled[i] * center[i] < 0 && eager[i] * center[i] > 0;
    return std::isfinite(center[i]) && may_overflow && !std::isfinite(compiled[i]) &&
           !has_other_sign;
  }

  // How far nudged run `k` lets the compiled side be from eager; 0 if the element has not moved.
  [[nodiscard]] double ReachOfNudge(std::size_t k, std::size_t i) const {
    const double moved = Distance(nudged_values_[k][i], rerun[i]);
    if (moved == 0 || nudged_[k].is_isolated) return 0;
    return radius[i] + Distance(eager[i], center[i]) +
           ((nudged_[k].is_flipped ? 1 : kNudgeMargin) * moved);
  }

  [[nodiscard]] double ReachOfShifts(std::size_t i) const {
    double reach = 0;
    for (std::size_t k = 0; k < nudged_.size(); ++k)
      reach = std::max(reach, nudged_[k].is_flipped ? 0 : ReachOfNudge(k, i));
    return reach;
  }

  [[nodiscard]] bool FollowsFlips(std::size_t i) const {
    for (std::size_t k = 0; k < nudged_.size(); ++k) {
      if (nudged_[k].is_flipped && Distance(nudged_values_[k][i], rerun[i]) > 0) return true;
    }
    return false;
  }

  [[nodiscard]] bool IsWithinFlips(std::size_t i) const {
    for (std::size_t k = 0; k < nudged_.size(); ++k) {
      const double value = nudged_values_[k][i];
      if (!nudged_[k].is_flipped || Distance(value, rerun[i]) == 0) continue;
      const double around = (2 * nudged_radii_[k][i]) + (last_bits_ * SizeOf(value));
      if (Distance(compiled[i], value) <= around || Gap(i) <= ReachOfNudge(k, i)) return true;
    }
    return false;
  }

  // The furthest from eager that a harmless value lies. Choices and flips have no such limit.
  [[nodiscard]] double Leeway(std::size_t i) const {
    if (!choices_.empty() || FollowsFlips(i) || Unrepeatable(i) > 0) return kInfinity;
    if (!std::isfinite(eager[i])) return 0;
    return std::max({LastBitsOf(i), radius[i] + Distance(eager[i], center[i]), ReachOfShifts(i)});
  }

  // How far eager is from itself, if that is more than the bound explains.
  [[nodiscard]] double Unrepeatable(std::size_t i) const {
    const double gap = Distance(eager[i], rerun[i]);
    return gap > (2 * radius[i]) + LastBitsOf(i) ? gap : 0;
  }

  Doubles eager;
  Doubles compiled;
  Doubles rerun;
  Doubles center;
  Doubles radius;

 private:
  const std::vector<NudgedValues>& nudged_;
  double last_bits_;
  double largest_;
  bool has_sums_;
  Doubles unequal_;
  std::vector<Doubles> choices_;
  std::vector<Doubles> nudged_values_;
  std::vector<Doubles> nudged_radii_;
};

}  // namespace

// In a 16-bit dtype one unit is already a per cent.
double LastBits(at::ScalarType dtype) {
  return EpsilonOf(dtype) * (EpsilonOf(dtype) > EpsilonOf(at::kFloat) ? 1 : 8);
}

Closeness HowClose(const at::Tensor& eager, const at::Tensor& compiled) {
  if (!Rounds(eager))
    return Packed(eager).equal(Packed(compiled)) ? Closeness::kEqual : Closeness::kFar;
  const double allowed = LastBits(eager.scalar_type());
  const at::Tensor flat_eager = Flat(eager);
  const at::Tensor flat_compiled = Flat(compiled);
  Closeness closeness = Closeness::kEqual;
  for (std::int64_t first = 0; first < eager.numel(); first += kChunk) {
    const Doubles a(Chunk(flat_eager, first));
    const Doubles b(Chunk(flat_compiled, first));
    for (std::size_t i = 0; i < a.size(); ++i) {
      const double distance = Distance(a[i], b[i]);
      if (distance > allowed * SizeOf(a[i])) return Closeness::kFar;
      if (distance > 0) {
        closeness = Closeness::kLastBits;
      } else if (a[i] == 0 && std::signbit(a[i]) != std::signbit(b[i])) {
        closeness = std::max(closeness, Closeness::kSignOfZero);
      }
    }
  }
  return closeness;
}

bool IsAboutSpecialValues(const at::Tensor& eager, const at::Tensor& compiled,
                          const std::vector<at::Tensor>& inputs) {
  bool has_infinite_input = false;
  for (const at::Tensor& input : inputs) {
    if (!input.is_floating_point()) continue;
    const at::Tensor wide = input.to(at::kDouble);
    if (wide.isnan().any().item<bool>()) return true;
    has_infinite_input = has_infinite_input || wide.isinf().any().item<bool>();
  }
  if (!eager.is_floating_point()) return false;
  if (HowClose(eager, compiled) == Closeness::kSignOfZero) return true;
  const at::Tensor expected = eager.to(at::kDouble);
  const at::Tensor actual = compiled.to(at::kDouble);
  // From finite inputs, a NaN where eager has a number is as bad as any other wrong value.
  const at::Tensor is_special = ~(has_infinite_input ? expected + actual : expected).isfinite();
  const at::Tensor is_same = (expected == actual) | (expected.isnan() & actual.isnan());
  return (is_special & ~is_same).any().item<bool>() &&
         IsRoughlyEqual(expected.masked_fill(is_special, 0).to(eager.scalar_type()),
                        actual.masked_fill(is_special, 0).to(eager.scalar_type()));
}

bool PassesAssertClose(const at::Tensor& eager, const at::Tensor& compiled) {
  if (!Rounds(eager) || eager.sizes() != compiled.sizes()) return false;
  const at::ScalarType dtype = c10::toRealValueType(eager.scalar_type());
  const double relative = dtype == at::kDouble  ? 1e-7
                          : dtype == at::kFloat ? 1.3e-6
                          : dtype == at::kHalf  ? 1e-3
                                                : 1.6e-2;
  const at::ScalarType wide = Widened(eager.scalar_type());
  return compiled.to(wide).allclose(eager.to(wide), relative, dtype == at::kDouble ? 1e-7 : 1e-5,
                                    /*equal_nan=*/true);
}

bool IsSlight(const at::Tensor& eager, const at::Tensor& compiled) {
  // Against smaller numbers than this, the absolute tolerance hides gross errors.
  constexpr double kOrdinarySize = 0.01;
  if (eager.numel() == 0) return false;
  const auto largest = Sizes(eager).abs().max().item<double>();
  if (largest > kOrdinarySize) return true;
  if (largest < SmallestNormal(eager.scalar_type())) return false;
  const double scale = std::ldexp(1, std::ilogb(kOrdinarySize) - std::ilogb(largest));
  return PassesAssertClose(eager * scale, compiled * scale);
}

bool IsRoughlyEqual(const at::Tensor& eager, const at::Tensor& compiled) {
  if (!Rounds(eager)) return Packed(eager).equal(Packed(compiled));
  const at::Tensor sizes = Sizes(Packed(eager)).abs();
  const double epsilon = std::max(EpsilonOf(eager.scalar_type()), EpsilonOf(at::kFloat));
  const at::Tensor allowed = sizes.add(sizes.median()).mul_(std::sqrt(epsilon));
  return Gaps(Packed(eager), Packed(compiled)).abs().le(allowed).all().item<bool>();
}

NumericVerdict JudgeValues(const Reference& reference, const at::Tensor& compiled) {
  const Reference flat = Flattened(reference);
  const at::Tensor flat_compiled = Flat(Packed(compiled));
  const History& history = reference.bound.history;
  const std::size_t parts = compiled.is_complex() ? 2 : 1;
  const double slight = std::sqrt(EpsilonOf(compiled.scalar_type()));
  NumericVerdict harmless{.reason = Reason::kRounding};
  NumericVerdict wrong{.follows_flips = true};
  double unrepeatable = 0;
  for (std::int64_t first = 0; first < compiled.numel(); first += kChunk) {
    const Elements each(flat, flat_compiled, first);
    for (std::size_t i = 0; i < each.eager.size(); ++i) {
      const double gap = each.Gap(i);
      const double variation = each.Unrepeatable(i);
      unrepeatable = std::max(unrepeatable, variation);
      wrong.leeway = std::max(wrong.leeway, each.Leeway(i));
      harmless.has_bounded_element |= variation == 0 && !std::isinf(each.radius[i]);
      if (reference.is_settled && each.IsRuledOut(i) && gap <= each.LastBitsOf(i))
        return {.element = first + static_cast<std::int64_t>(i / parts)};
      if (gap == 0) continue;
      bool is_harmless = true;
      // The bound is around the second eager run, which the compiled side may equal by chance.
      if (variation > 0 && gap > each.LastBitsOf(i)) {
        harmless.reason = Reason::kNondeterministic;
      } else if (each.IsWithinBound(i) || gap <= each.ReachOfShifts(i)) {
        if (gap > slight * SizeOf(each.eager[i]) && harmless.reason == Reason::kRounding)
          harmless.reason = history.reason;
      } else if (each.IsWithinFlips(i)) {
        harmless.needs_flip = true;
      } else {
        is_harmless = false;
        wrong.follows_flips = wrong.follows_flips &&
                              (each.FollowsFlips(i) ||
                               (!Rounds(compiled) && gap <= kStepMargin * each.ReachOfShifts(i)));
      }
      NumericVerdict& verdict = is_harmless ? harmless : wrong;
      if (gap <= verdict.gap) continue;
      verdict.gap = gap;
      verdict.element = first + static_cast<std::int64_t>(i / parts);
    }
  }
  if (history.distinct_along && wrong.gap == 0) {
    const std::int64_t repeat = FindRepeat(Packed(compiled), *history.distinct_along);
    if (repeat >= 0) return {.element = repeat, .gap = 1};
  }
  if (wrong.gap > 0) {
    wrong.is_doubtful = wrong.gap <= unrepeatable && std::isfinite(unrepeatable);
    return wrong;
  }
  if (const Scaling scaling(reference, compiled); scaling.measured > scaling.allowed)
    harmless.reason = Reason::kNone;
  return harmless;
}

std::vector<at::Tensor> PossibleChoices(const Bound& bound, const at::Tensor& compiled) {
  const at::Tensor values = compiled.to(bound.center.device());
  const at::Tensor allowed =
      Added(bound.radius, Sizes(values).mul_(LastBits(compiled.scalar_type())));
  std::vector<at::Tensor> possible;
  possible.reserve(bound.choices.size());
  for (const at::Tensor& choice : bound.choices)
    possible.push_back(Gaps(choice, values).le(allowed));
  return possible;
}

Resolution ResolutionOf(const Reference& reference, const at::Tensor& compiled) {
  if (!Rounds(compiled)) return {};
  const Reference flat = Flattened(reference);
  const at::Tensor flat_compiled = Flat(compiled);
  double finest = kInfinity;
  bool has_signal = false;
  // More elements could only show that it is finer.
  for (std::int64_t first = 0; first < compiled.numel() && (!has_signal || first < 16 * kChunk);
       first += kChunk) {
    const Elements each(flat, flat_compiled, first);
    for (std::size_t i = 0; i < each.eager.size(); ++i) {
      const double size = SizeOf(each.compiled[i]);
      if (size == 0 || each.Unrepeatable(i) > 0) continue;
      has_signal = has_signal || SizeOf(each.center[i]) > each.radius[i] / 16;
      const double reach =
          std::max(each.radius[i] + each.Error(i),
                   std::max(each.LastBitsOf(i), each.ReachOfShifts(i)) + each.Gap(i));
      finest = std::min(finest, reach / size);
    }
  }
  const Scaling scaling(reference, compiled);
  finest = std::min(finest, scaling.allowed + scaling.measured);
  // The compiled side may already be off by the last bits, in the other direction.
  const double margin = EpsilonOf(compiled.scalar_type()) + (LastBits(compiled.scalar_type()) / 2);
  return {std::isfinite(finest) ? finest + margin : 0, has_signal};
}

double WithEscapes(double resolution, double escaped) {
  return escaped == 0 ? resolution : (2 * resolution) + (2 * kNudgeMargin * escaped);
}

}  // namespace branchsmith::oracles
