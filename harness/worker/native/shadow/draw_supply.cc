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
}

void DrawSupply::Replace(const Draw& draw) {
  const auto [given, is_new] = given_.try_emplace(draw.origin);
  if (is_new) given->second = Take(draw);
  ++(given->second.defined() ? replaced_ : missed_);
  if (given->second.defined())
    oracles::Overwrite(draw.filled, given->second.view(draw.filled.sizes()));
}

at::Tensor DrawSupply::Take(const Draw& draw) {
  const Family family = draw.distribution.family;
  const auto fits = std::ranges::find_if(offered_, [&](const Offered& each) {
    if (each.quantiles.numel() != draw.filled.numel()) return false;
    if (family == Family::kMask) return each.family == family || IsContinuous(each.family);
    if (family == Family::kPermutation && IsContinuous(each.family)) return !reading_.is_pinned;
    if (IsContinuous(family) && each.is_coarse) return !has_extra_;
    // A backend may make one normal number from two uniform ones.
    const bool is_convertible = IsContinuous(family) && IsContinuous(each.family) && !has_extra_;
    return each.dtype == draw.filled.scalar_type() && (each.family == family || is_convertible);
  });
  if (fits == offered_.end()) return {};
  at::Tensor quantiles = fits->quantiles.view(draw.filled.sizes());
  const bool is_sorted_by = family == Family::kPermutation && fits->family != family;
  offered_.erase(fits);
  ++used_;
  if (family == Family::kMask ? reading_.mirrors_masks : reading_.mirrors_others)
    quantiles = quantiles.neg().add_(1);
  return (is_sorted_by ? quantiles.argsort() : draw.distribution.Values(quantiles))
      .to(draw.filled.scalar_type());
}

}  // namespace branchsmith::worker
