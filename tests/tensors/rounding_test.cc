#include "oracles/tensors/rounding.h"

#include <cmath>

#include "tests/tensors/tensors.h"

namespace branchsmith::oracles::tests {
namespace {

TEST(Rounding, EpsilonIsTheGapAboveOne) {
  for (const at::ScalarType dtype : {at::kDouble, at::kFloat, at::kHalf, at::kBFloat16}) {
    EXPECT_EQ(EpsilonOf(dtype), Of({1}, dtype).nextafter(Of({2}, dtype)).item<double>() - 1);
    EXPECT_EQ(Widened(dtype), at::kDouble);
  }
  EXPECT_EQ(EpsilonOf(at::kComplexFloat), EpsilonOf(at::kFloat));
  EXPECT_EQ(Widened(at::kComplexFloat), at::kComplexDouble);
  for (const at::ScalarType dtype : {at::kBool, at::kByte, at::kLong}) {
    EXPECT_EQ(EpsilonOf(dtype), 0);
    EXPECT_EQ(Widened(dtype), dtype);
  }
}

RC_GTEST_PROP(Rounding, WhatAccumulatesExactlyDoesSoInFloat32, ()) {
  const int count = Draw(1, 64);
  const Numbers left = DrawIntegers(count, 0, 1 << Draw(6, 13));
  const Numbers right = DrawIntegers(count, 0, 1 << Draw(6, 13));
  float narrow = 0;
  double wide = 0;
  for (int i = 0; i < count; ++i) {
    narrow += static_cast<float>(left[i]) * static_cast<float>(right[i]);
    wide += left[i] * right[i];
  }
  RC_ASSERT(narrow == wide || !AccumulateExactly({Of(left, at::kDouble), Of(right, at::kDouble)}));
}

TEST(Rounding, HalvesAccumulateExactlyAndTenthsDoNot) {
  const at::Tensor halves = Of({-1.5, 0, 0.5, 4}, at::kDouble);
  EXPECT_TRUE(AccumulateExactly({halves, halves.mul(0x1p40)}));
  EXPECT_FALSE(AccumulateExactly({halves, Of({0.1}, at::kDouble)}));
  EXPECT_FALSE(AccumulateExactly({Of({0x1p24, 1}, at::kDouble)}));
}

RC_GTEST_PROP(Disturbance, RoundsToNearbyValuesOfTheDtype, (std::uint64_t seed)) {
  const at::ScalarType dtype = DrawNarrowDtype();
  const at::Tensor before = DrawInexact(16);
  const at::Tensor after = before.clone();
  Disturbance(seed, 1).Round(after, dtype, 4);
  RC_ASSERT(NumbersOf(after) == NumbersOf(after.to(dtype)));
  RC_ASSERT(after.ne(before.to(dtype)).all().item<bool>());
  RC_ASSERT(LargestRelativeChange(before, after) <= 4.6 * EpsilonOf(dtype));
}

RC_GTEST_PROP(Disturbance, LeavesAloneWhatNeedsNoRounding, (std::uint64_t seed)) {
  const at::ScalarType dtype = DrawNarrowDtype();
  const at::Tensor values = DrawInexact(16).to(dtype).to(at::kDouble);
  const Numbers before = NumbersOf(values);
  Disturbance(seed, 1).Round(values, dtype, 4);
  Disturbance(seed, 1).Round(values, at::kDouble, 4);
  Disturbance(seed, 1).Shorten(values, static_cast<int>(-std::log2(EpsilonOf(dtype))));
  RC_ASSERT(NumbersOf(values) == before);
}

RC_GTEST_PROP(Disturbance, OppositeSignsMoveEachElementOppositeWays, (std::uint64_t seed)) {
  const at::Tensor before = DrawInexact(16);
  const at::Tensor up = before.clone();
  const at::Tensor down = before.clone();
  Disturbance(seed, 1).Shake(up, 0.01);
  Disturbance(seed, -1).Shake(down, 0.01);
  RC_ASSERT(up.sub(before).mul(down.sub(before)).lt(0).all().item<bool>());
  RC_ASSERT(up.div(before).sub(1).abs().min().item<double>() > 0.00499);
  RC_ASSERT(LargestRelativeChange(before, up) < 0.01001);
}

RC_GTEST_PROP(Disturbance, ChangesAViewAndNothingBesideIt, (std::uint64_t seed)) {
  const at::Tensor flat = Iota(64, at::kDouble).add(1);
  const at::Tensor view = DrawView(flat);
  const at::Tensor whole = flat.clone();
  const at::Tensor part = view.clone();
  Disturbance(seed, 1).Shake(view, 0.01);
  RC_ASSERT(view.ne(part).all().item<bool>());
  RC_ASSERT(flat.ne(whole).sum().item<std::int64_t>() == view.numel());
}

RC_GTEST_PROP(Disturbance, ShortensByLessThanTheLastBitKept, (std::uint64_t seed)) {
  const int bits = *rc::gen::element(7, 10);
  const at::Tensor before = DrawInexact(16);
  const at::Tensor after = before.clone();
  Disturbance(seed, *rc::gen::element(1, -1)).Shorten(after, bits);
  RC_ASSERT(LargestRelativeChange(before, after) < std::ldexp(1, -bits));
  RC_ASSERT(LargestRelativeChange(before, after) > std::ldexp(1, -bits - 3));
}

TEST(Disturbance, TakesOnlyShortValuesAsExact) {
  const at::Tensor before = Of({0.0625, -256, 0.03125, 257, 0.1}, at::kDouble);
  const at::Tensor after = before.clone();
  Disturbance(1, 1).ShakeInexact(after, 0.01);
  EXPECT_EQ(NumbersOf(after.ne(before)), Numbers({0, 0, 1, 1, 1}));
}

}  // namespace
}  // namespace branchsmith::oracles::tests
