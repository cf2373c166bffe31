#include "harness/worker/native/shadow/draw_supply.h"

#include <algorithm>
#include <utility>

#include "oracles/tensors/values.h"

namespace branchsmith::worker {

using oracles::Family;

void DrawSupply::BeginEvent(std::vector<Offered> offered, std::size_t wanted, bool is_backward) {
  if (is_backward_ && !is_backward) given_ = given_earlier_ = {};
  for (auto& [origin, values] : std::exchange(given_, {})) given_earlier_[origin] = values;
  if (is_backward) given_ = given_earlier_;
  is_backward_ = is_backward;
  offered_ = std::move(offered);
  has_extra_ = offered_.size() > wanted;
  if (has_extra_ && reading_.skips_extra)
    std::ranges::rotate(offered_, offered_.end() - static_cast<std::ptrdiff_t>(wanted));
  replaced_ = missed_ = used_ = 0;
  flaw_.clear();
}

void DrawSupply::Replace(const Draw& draw) {
  const auto [given, is_new] = given_.try_emplace(draw.origin);
  if (is_new) given->second = Take(draw);
  ++(given->second.defined() ? replaced_ : missed_);
  if (given->second.defined())
    oracles::Overwrite(draw.filled, given->second.view(draw.filled.sizes()));
}

void DrawSupply::LookForFlaws(const Offered& taken, const Draw& draw) {
  // The script has set its seed again, and so asks for the numbers that it has had.
  if (!states_.insert(draw.state).second) {
    states_ = {draw.state};
    origins_.clear();
    fairness_ = {};
  }
  if (draw.distribution.family == Family::kPermutation && taken.family == Family::kInteger &&
      draw.distribution.Values(taken.quantiles)
              .to(at::kLong)
              .view({-1})
              .bincount()
              .max()
              .item<std::int64_t>() > 1)
    flaw_ = "a random permutation has repeats";
  // Small masks and integers do repeat by chance.
  const bool is_unique =
      IsContinuous(taken.family)
          ? taken.quantiles.numel() >= 8
          : taken.quantiles.numel() >= 256 && taken.quantiles.std().item<double>() > 0.15;
  const auto [first, is_new] = origins_.try_emplace(taken.content, draw.origin);
  if (is_unique && first->second != draw.origin) flaw_ = "the same random numbers are drawn again";
  if (flaw_.empty() && is_new && IsContinuous(taken.family))
    flaw_ = fairness_.FlawOf(taken.quantiles, taken.dtype);
}

at::Tensor DrawSupply::Take(const Draw& draw) {
  const Family family = draw.distribution.family;
  const auto fits = std::ranges::find_if(offered_, [&](const Offered& each) {
    if (each.quantiles.numel() != draw.filled.numel()) return false;
    if (family == Family::kMask) return each.family == family || IsContinuous(each.family);
    if (family == Family::kPermutation && IsContinuous(each.family)) return !reading_.is_pinned;
    if (family == Family::kPermutation && each.family == Family::kInteger) return !has_extra_;
    if (IsContinuous(family) && each.is_coarse) return !has_extra_;
    // A backend may make one normal number from two uniform ones.
    const bool is_convertible = IsContinuous(family) && IsContinuous(each.family) && !has_extra_;
    return each.dtype == draw.filled.scalar_type() && (each.family == family || is_convertible);
  });
  if (fits == offered_.end()) return {};
  at::Tensor quantiles = fits->quantiles.view(draw.filled.sizes());
  const bool is_sorted_by = family == Family::kPermutation && IsContinuous(fits->family);
  if (!reading_.is_pinned) LookForFlaws(*fits, draw);
  const bool is_dropout =
      reading_.drops_as_torch && family == Family::kMask && IsContinuous(fits->family);
  offered_.erase(fits);
  ++used_;
  if (is_dropout) {
    const at::Tensor rate =
        draw.distribution.parameters.front().neg().add(1).to(draw.filled.scalar_type());
    return quantiles.gt(rate.to(at::kDouble)).to(draw.filled.scalar_type());
  }
  if (family == Family::kMask ? reading_.mirrors_masks : reading_.mirrors_others)
    quantiles = quantiles.neg().add_(1);
  return (is_sorted_by ? quantiles.argsort() : draw.distribution.Values(quantiles))
      .to(draw.filled.scalar_type());
}

}  // namespace branchsmith::worker
