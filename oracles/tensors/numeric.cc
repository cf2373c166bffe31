#include "oracles/tensors/numeric.h"

#include <ATen/ops/view_as_real.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "oracles/tensors/rounding.h"
#include "oracles/tensors/values.h"

namespace branchsmith::oracles {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
// The compiled side may be this many times further from the reference than the worst alternative.
constexpr double kMargin = 8;
// The share of elements that may exceed their own bound. Rounding can flip a `floor` or a
// comparison, and a few simulated runs cannot show every element at which it does.
constexpr double kOutlierShare = 0.25;
// Below this, a bias cannot be told from noise.
constexpr std::size_t kElementsForBias = 64;

// A tensor's values as doubles; a complex number is two of them.
class Doubles {
 public:
  explicit Doubles(const at::Tensor& tensor) {
    const at::Tensor packed = Packed(tensor);
    held_ = (packed.is_complex() ? at::view_as_real(packed) : packed).to(at::kDouble);
    values_ = {held_.const_data_ptr<double>(), static_cast<std::size_t>(held_.numel())};
  }
  double operator[](std::size_t i) const { return values_[i]; }
  [[nodiscard]] std::size_t size() const { return values_.size(); }

 private:
  at::Tensor held_;
  std::span<const double> values_;
};

bool SameNumber(double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); }

double Distance(double a, double b) {
  if (SameNumber(a, b)) return 0;
  return std::isfinite(a) && std::isfinite(b) ? std::abs(a - b) : kInfinity;
}

// The median size of the elements: cancellation leaves errors of this scale in small elements,
// and unlike the mean it is not raised by a few huge ones.
double TypicalSize(const at::Tensor& tensor) {
  const at::Tensor flat = tensor.reshape({-1});
  const Doubles sample(flat.slice(0, 0, flat.numel(), (flat.numel() / 1024) | 1));
  std::vector<double> sizes;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    if (std::isfinite(sample[i]) && sample[i] != 0) sizes.push_back(std::abs(sample[i]));
  }
  if (sizes.empty()) return 0;
  const auto middle = sizes.begin() + static_cast<std::ptrdiff_t>((sizes.size() - 1) / 2);
  std::ranges::nth_element(sizes, middle);
  return *middle;
}

// Weighs the compiled side's error against the errors of the alternatives, element by element.
class ErrorBudget {
 public:
  ErrorBudget(const at::Tensor& eager, const at::Tensor& compiled, const Alternatives& alternatives)
      : epsilon_(EpsilonOf(eager.scalar_type())),
        coarsest_(std::max(epsilon_, alternatives.coarsest_epsilon)),
        typical_(TypicalSize(eager)),
        eager_(eager),
        compiled_(compiled),
        rerun_(alternatives.rerun),
        exact_(alternatives.exact.defined() ? alternatives.exact : alternatives.rerun),
        inexact_integers_(epsilon_ == 0 ? eager.ne(compiled).reshape({-1}).contiguous()
                                        : at::Tensor()),
        excluded_(eager_.size()) {
    for (const at::Tensor& lane : alternatives.rounded) rounded_.emplace_back(lane);
    if (epsilon_ > 0) {
      slack_ =
          alternatives.exact.defined() ? kMargin * alternatives.slack : std::sqrt(coarsest_) / 4;
    }
  }

  // Leaves out the elements that `lane` changes. Returns whether any of those differ.
  bool ExcludeChangedBy(const at::Tensor& lane) {
    const Doubles other(lane);
    bool mattered = false;
    for (std::size_t i = 0; i < other.size(); ++i) {
      if (Distance(other[i], rerun_[i]) <= kMargin * RoundingNoise(i, rerun_[i])) continue;
      excluded_[i] = true;
      mattered = mattered || Gap(i) > 0;
    }
    return mattered;
  }

  // Whether the sides are about as far apart as `lane` is from eager.
  [[nodiscard]] bool AsFarAs(const at::Tensor& lane, bool stream_differs) const {
    const Doubles other(lane);
    double theirs = 0;
    double ours = 0;
    for (std::size_t i = 0; i < other.size(); ++i) {
      theirs += Distance(other[i], rerun_[i]);
      ours += Gap(i);
    }
    // Two draws can lie close together by chance, so only a gross error shows.
    if (stream_differs) return ours <= 1000 * theirs || std::isinf(theirs);
    const double factor = other.size() < kElementsForBias ? 8 : 2;
    return std::isfinite(ours) && ours <= factor * theirs && theirs <= factor * ours;
  }

  // Whether eager differs from itself by more than rounding.
  [[nodiscard]] bool IsEagerNondeterministic() const {
    for (std::size_t i = 0; i < eager_.size(); ++i) {
      const double allowed = RoundingNoise(i, exact_[i]) + (epsilon_ * typical_);
      if (Distance(eager_[i], rerun_[i]) > kMargin * kMargin * allowed) return true;
    }
    return false;
  }

  // `reason` is kRounding if the remaining elements are within the budget.
  [[nodiscard]] NumericVerdict Judge() const {
    std::size_t outliers = 0;
    std::size_t noisy = 0;
    double worst_outlier = 0;
    double worst_noise = 0;
    NumericVerdict verdict;
    NumericVerdict widest;
    for (std::size_t i = 0; i < eager_.size(); ++i) {
      if (excluded_[i]) continue;
      const double noise = Noise(i);
      if (noise > 0 && std::isfinite(noise)) {
        ++noisy;
        worst_noise = std::max(worst_noise, noise);
      }
      const double gap = Gap(i);
      if (gap > widest.gap) widest = {Reason::kNone, static_cast<std::int64_t>(i), gap};
      if (gap == 0 || std::isinf(noise)) continue;
      const double error = std::max(Distance(compiled_[i], exact_[i]), noise == 0 ? gap : 0);
      const double size = std::isfinite(exact_[i]) ? std::abs(exact_[i]) : 0;
      if (error <= (kMargin * noise) + (2 * epsilon_ * size) + (slack_ * (size + typical_)))
        continue;
      ++outliers;
      if (error > worst_outlier) verdict = {Reason::kNone, static_cast<std::int64_t>(i), gap};
      worst_outlier = std::max(worst_outlier, error);
    }
    const auto tolerated = std::min(
        noisy, static_cast<std::size_t>(kOutlierShare * static_cast<double>(eager_.size())));
    if (outliers > tolerated || worst_outlier > kMargin * worst_noise) return verdict;
    if (!IsBiased()) widest.reason = Reason::kRounding;
    return widest;
  }

 private:
  [[nodiscard]] double Gap(std::size_t i) const {
    const double gap = Distance(eager_[i], compiled_[i]);
    // Doubles cannot tell large integers apart.
    const bool hidden = inexact_integers_.defined() && inexact_integers_.const_data_ptr<bool>()[i];
    return hidden ? std::max(gap, 1.0) : gap;
  }

  [[nodiscard]] double RoundingNoise(std::size_t i, double center) const {
    double noise = Distance(exact_[i], rerun_[i]);
    for (const Doubles& lane : rounded_) noise = std::max(noise, Distance(lane[i], center));
    return noise;
  }

  [[nodiscard]] double Noise(std::size_t i) const {
    return std::max(RoundingNoise(i, exact_[i]), Distance(eager_[i], exact_[i]));
  }

  // Rounding errors point every way, so a small error that follows the values, such as a wrong
  // factor, stands out even where each element alone is within its budget.
  [[nodiscard]] bool IsBiased() const {
    if (eager_.size() < kElementsForBias || epsilon_ == 0) return false;
    std::vector<const Doubles*> sides = {&compiled_, &eager_};
    for (const Doubles& lane : rounded_) sides.push_back(&lane);
    std::vector<double> along(sides.size());
    double energy = 0;
    double scatter = 0;
    for (std::size_t i = 0; i < eager_.size(); ++i) {
      const double noise = Noise(i);
      if (excluded_[i] || !std::isfinite(noise + exact_[i] + compiled_[i])) continue;
      energy += exact_[i] * exact_[i];
      scatter += noise * noise * exact_[i] * exact_[i];
      for (std::size_t side = 0; side < sides.size(); ++side) {
        along[side] += ((*sides[side])[i] - exact_[i]) * exact_[i];
      }
    }
    double natural = std::sqrt(scatter);
    for (std::size_t side = 1; side < sides.size(); ++side) {
      natural = std::max(natural, std::abs(along[side]));
    }
    return std::abs(along[0]) > (kMargin * natural) + (((16 * coarsest_) + (2 * slack_)) * energy);
  }

  double epsilon_;
  double coarsest_;
  double typical_;
  double slack_ = 0;
  Doubles eager_;
  Doubles compiled_;
  Doubles rerun_;
  Doubles exact_;
  at::Tensor inexact_integers_;
  std::vector<Doubles> rounded_;
  std::vector<bool> excluded_;
};

}  // namespace

Closeness HowClose(const at::Tensor& eager, const at::Tensor& compiled) {
  const double epsilon = EpsilonOf(eager.scalar_type());
  if (epsilon == 0)
    return Packed(eager).equal(Packed(compiled)) ? Closeness::kEqual : Closeness::kFar;
  // In a 16-bit dtype one unit is already a per cent, and the tolerance follows the element's own
  // size only.
  const bool is_coarse = epsilon > EpsilonOf(at::kFloat);
  const double allowed = (is_coarse ? 1 : 8) * epsilon;
  const double typical = is_coarse ? 0 : TypicalSize(eager);
  const at::Tensor flat_eager = eager.reshape({-1});
  const at::Tensor flat_compiled = compiled.reshape({-1});
  constexpr std::int64_t kChunk = 1 << 16;
  Closeness closeness = Closeness::kEqual;
  for (std::int64_t first = 0; first < eager.numel(); first += kChunk) {
    const Doubles a(flat_eager.slice(0, first, first + kChunk));
    const Doubles b(flat_compiled.slice(0, first, first + kChunk));
    for (std::size_t i = 0; i < a.size(); ++i) {
      const double distance = Distance(a[i], b[i]);
      if (std::isinf(distance) || distance > allowed * (std::abs(a[i]) + typical)) {
        return Closeness::kFar;
      }
      if (distance > 0) {
        closeness = Closeness::kLastBits;
      } else if (a[i] == 0 && std::signbit(a[i]) != std::signbit(b[i])) {
        closeness = std::max(closeness, Closeness::kSignOfZero);
      }
    }
  }
  return closeness;
}

NumericVerdict JudgeValues(const at::Tensor& eager, const at::Tensor& compiled,
                           const Alternatives& alternatives) {
  ErrorBudget budget(eager, Packed(compiled), alternatives);
  bool has_undefined = false;
  for (const at::Tensor& lane : alternatives.undefined) {
    if (budget.ExcludeChangedBy(lane)) has_undefined = true;
  }
  NumericVerdict verdict = budget.Judge();
  if (eager.is_complex()) verdict.element /= 2;
  if (verdict.reason != Reason::kNone && has_undefined) {
    verdict.reason = Reason::kUndefined;
  } else if (budget.IsEagerNondeterministic()) {
    verdict.reason = Reason::kNondeterministic;
  } else if (verdict.reason == Reason::kNone && alternatives.redrawn.defined() &&
             budget.AsFarAs(alternatives.redrawn, alternatives.stream_differs)) {
    verdict.reason = Reason::kRandom;
  }
  return verdict;
}

}  // namespace branchsmith::oracles
