#include "oracles/tensors/propagation.h"

#include "oracles/tensors/rounding.h"
#include "tests/tensors/operations.h"

namespace branchsmith::oracles::tests {

TEST(Rounding, EpsilonIsTheGapAboveOne) {
  for (const at::ScalarType dtype : {at::kHalf, at::kBFloat16, at::kFloat, at::kDouble}) {
    const at::Tensor next = Of({1}, dtype).nextafter(Of({2}, dtype));
    EXPECT_EQ(next.item<double>() - 1, EpsilonOf(dtype));
  }
}

TEST(Propagate, GivesNoRoomToWhatNeedsNoRounding) {
  EXPECT_FALSE(kAdd({Of({1, 2.5}), Of({3, 4})}).bound.IsOpen());
  EXPECT_FALSE(kSum({Iota(100)}).bound.IsOpen());
  EXPECT_TRUE(kSum({Iota(100) * 0.1}).bound.IsOpen());
}

RC_GTEST_PROP(Propagate, AllowsASumInAnyOrder, ()) {
  const at::Tensor terms = (DrawInexact(Draw(2, 300)) * 1000).to(at::kFloat);
  float total = 0;
  for (const double term : NumbersOf(terms.flip(0))) total += static_cast<float>(term);
  const Bounded sum = kSum({terms});
  RC_ASSERT(sum.Allows(Of({total}).squeeze()));
  RC_ASSERT_FALSE(sum.Allows(sum.real - terms[0]));
}

RC_GTEST_PROP(Propagate, AllowsIntermediatesThatAreKeptWide, ()) {
  const at::ScalarType dtype = DrawNarrowDtype();
  const at::Tensor x = DrawInexact(64).to(dtype);
  const at::Tensor y = DrawInexact(64).to(dtype);
  const Bounded result = kSub({kExp({kMul({x, y})}), y});
  const at::Tensor wide = y.to(at::kDouble);
  RC_ASSERT(result.Allows((x.to(at::kDouble) * wide).exp() - wide));
  RC_ASSERT_FALSE(result.Allows(result.real * 1.1));
}

TEST(Propagate, LendsNoElementTheNoiseOfAnother) {
  const Bounded result = kExp({Of({20, 0.5})});
  EXPECT_TRUE(result.Allows(With(result.real, 0, result.real[0].item<double>() + 256)));
  EXPECT_FALSE(result.Allows(With(result.real, 1, 1.6488)));
}

TEST(Propagate, KeepsTheErrorOfTermsThatCancel) {
  const Bounded lost = kSub({kAdd({Of({0.3}), Of({1e8})}), Of({1e8})});
  EXPECT_TRUE(lost.Allows(Of({0.3})));
  EXPECT_FALSE(lost.Allows(Of({1000})));
}

TEST(Propagate, MultipliesTheErrorsOfTwoValuesNearZero) {
  const Bounded noise(Of({0}), {Of({0}, at::kDouble), Of({1e-3}, at::kDouble)});
  const Operator addcmul{"addcmul",
                         [](const Tensors& x) { return Tensors{x[0].addcmul(x[1], x[2])}; },
                         true,
                         {"self", "tensor1", "tensor2"}};
  EXPECT_TRUE(addcmul({Of({0}), noise, noise}).Allows(Of({5e-7})));
  EXPECT_FALSE(addcmul({Of({0}), noise, noise}).Allows(Of({1e-5})));
}

TEST(Propagate, DoesNotExpectAnErrorThatAllTermsShareToCancel) {
  const Bounded offset(Of({0}), {Of({0}, at::kDouble), Of({1e-3}, at::kDouble)});
  const Bounded total = kSum({kAdd({Iota(10'000).remainder(2) - 0.5, offset})});
  EXPECT_TRUE(total.Allows(total.real + (10'000 * 2e-4)));
  EXPECT_FALSE(total.Allows(total.real + (10'000 * 2e-3)));
}

TEST(Propagate, LetsOnlyTheElementsAtAStepTakeIt) {
  const Operator floor{"floor", [](const Tensors& x) { return Tensors{x[0].floor()}; }, true};
  const Bounded steps = floor({kMul({Of({0.1, 0.15}), Of({30, 30})})});
  EXPECT_TRUE(steps.Allows(Of({2, 4})));
  EXPECT_FALSE(steps.Allows(Of({3, 5})));
}

TEST(Propagate, KeepsAMaskFromWideningASoftmax) {
  const Operator softmax{.name = "_softmax",
                         .run = [](const Tensors& x) { return Tensors{x[0].softmax(0)}; },
                         .numbers = {{"dim", {0}}}};
  const Bounded weights = softmax({kAdd({Of({0.3, 0.7, 0.2}), Of({0, 0, -1e9})})});
  EXPECT_FALSE(weights.Allows(weights.real * 1.0001));
  EXPECT_FALSE(weights.Allows(With(weights.real, 2, 1e-6)));
}

}  // namespace branchsmith::oracles::tests
