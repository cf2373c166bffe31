#include "harness/worker/native/shadow/escapes.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "oracles/tensors/rounding.h"

namespace branchsmith::worker {
namespace {

// Integers that are no further than this from the real one are all tried.
constexpr int kListedReach = oracles::kMostFlips / 2;

}  // namespace

void Escapes::BeginEvent(int index) {
  event_ = index;
  decisions_ = {};
  has_flipped_ = false;
  radii_.clear();
}

void Escapes::NoteNumber(double number, const oracles::Bound& bound) {
  const at::Tensor radius = oracles::Folded(bound).radius;
  // The script may have such a number among its constants too.
  const bool is_simple = number * 16 == std::round(number * 16);
  if (!radius.defined() || is_simple || !std::isfinite(number)) return;
  radii_[std::abs(number)] = radius.item<double>() + std::abs(bound.center.item<double>() - number);
}

double Escapes::RadiusOf(double number) const {
  const auto found = radii_.find(std::abs(number));
  return found == radii_.end() ? 0 : found->second;
}

at::Tensor Escapes::Replace(const at::Tensor& real, oracles::Bound bound, bool rounds_anew) {
  if (real.numel() == 0) return {};
  if (oracles::Rounds(real)) return MoveFloats(real, std::move(bound), rounds_anew);
  return bound.IsOpen() ? Flip(real, std::move(bound)) : at::Tensor();
}

void Escapes::NoteUnflipped(oracles::Reason reason) {
  ++decisions_.count;
  decisions_.has_untried = decisions_.has_unflipped = true;
  decisions_.reason = reason;
}

at::Tensor Escapes::MoveFloats(const at::Tensor& real, oracles::Bound bound, bool rounds_anew) {
  bound = oracles::Folded(std::move(bound));
  if (rounds_anew) {
    const double relative = 8 * oracles::WorkingEpsilon(real.scalar_type());
    bound.radius = oracles::InQuadrature(bound.radius, oracles::Sizes(bound.center).mul_(relative));
  }
  const double relative = oracles::RelativeRadius(bound);
  if (relative == 0) return {};
  widest_ = std::max(widest_, relative);
  if (nudge_.shift < 0 || event_ < nudge_.first_event) return {};
  // The first two runs move everything one way, which shows the errors that share a cause.
  if (nudge_.shift < 2) return oracles::Shifted(bound, nudge_.shift == 0 ? 1 : -1);
  return oracles::Shifted(bound, oracles::RandomSigns(bound.center, seed_));
}

at::Tensor Escapes::Flip(const at::Tensor& real, oracles::Bound bound) {
  std::vector<at::Tensor> alternatives;
  bool has_untried = false;
  if (bound.radius.defined()) {
    bound = oracles::Folded(std::move(bound));
    const auto reach = bound.radius.max().item<double>();
    has_untried = reach > kListedReach;
    for (const double direction : {1.0, -1.0}) {
      alternatives.push_back(oracles::Shifted(bound, direction));
      if (reach > 1) alternatives.push_back(oracles::Shifted(bound, direction / 2));
    }
  } else {
    alternatives = bound.choices;
  }
  std::erase_if(alternatives, [&](const at::Tensor& other) { return other.equal(real); });
  if (alternatives.empty()) return {};

  const int first = decisions_.alternatives;
  ++decisions_.count;
  decisions_.alternatives += static_cast<int>(alternatives.size());
  decisions_.has_untried = decisions_.has_untried || has_untried || real.numel() > 1;
  decisions_.is_number = real.numel() == 1 && bound.radius.defined();
  decisions_.reason = bound.history.reason;
  if (nudge_.flip < 0 || event_ < nudge_.first_event) return {};
  // The alternatives of all the event's decisions are dealt out to the runs in turn.
  const int mine =
      (nudge_.flip + oracles::kMostFlips - (first % oracles::kMostFlips)) % oracles::kMostFlips;
  if (mine >= std::ssize(alternatives)) return {};
  has_flipped_ = true;
  return alternatives[mine];
}

}  // namespace branchsmith::worker
