#include "oracles/tensors/numeric.h"

#include "tests/tensors/operations.h"

namespace branchsmith::oracles::tests {

RC_GTEST_PROP(HowClose, IgnoresLayout, ()) {
  const at::Tensor view = DrawView(Iota(64));
  RC_ASSERT(HowClose(view, view.contiguous()) == Closeness::kEqual);
}

RC_GTEST_PROP(HowClose, TakesTheNextValueForRounding, ()) {
  const at::Tensor values = DrawInexact(16).to(DrawNarrowDtype());
  RC_ASSERT(HowClose(values, values.nextafter(values * 2)) == Closeness::kLastBits);
}

TEST(HowClose, ReadsALargeTensorToItsEnd) {
  EXPECT_EQ(HowClose(Iota(200'000), With(Iota(200'000), 199'999, 0)), Closeness::kFar);
}

TEST(HowClose, KnowsTheSpecialValues) {
  EXPECT_EQ(HowClose(Of({kNan, kInf}), Of({kNan, kInf})), Closeness::kEqual);
  EXPECT_EQ(HowClose(Of({0.0}), Of({-0.0})), Closeness::kSignOfZero);
  EXPECT_EQ(HowClose(Of({kInf}), Of({-kInf})), Closeness::kFar);
  EXPECT_EQ(HowClose(Of({kInf}), Of({kNan})), Closeness::kFar);
}

TEST(HowClose, LendsNoElementTheSizeOfOthers) {
  EXPECT_EQ(HowClose(Of({1, -1e9, -1e9}), Of({2, -1e9, -1e9})), Closeness::kFar);
}

TEST(JudgeValues, TellsApartIntegersThatAreOneDouble) {
  const at::Tensor large = Iota(1, at::kLong) + (std::int64_t{1} << 60);
  EXPECT_FALSE(Bounded(large).Allows(large + 1));
}

RC_GTEST_PROP(JudgeValues, PointsAtTheWrongElement, ()) {
  const Bounded values = kExp({DrawInexact(32).to(DrawNarrowDtype())});
  const int wrong = Draw(0, 32);
  const NumericVerdict verdict = JudgeValues(values.AsReference(), With(values.real, wrong, 0));
  RC_ASSERT(verdict.reason == Reason::kNone);
  RC_ASSERT(verdict.element == wrong);
}

TEST(JudgeValues, ExcusesOnlyTheElementsInWhichEagerDiffersFromItself) {
  const Reference reference{Of({1, 2}), Of({1, 2.5}), Exactly(Of({1, 2.5}))};
  EXPECT_EQ(JudgeValues(reference, Of({1, 7})).reason, Reason::kNondeterministic);
  const NumericVerdict beside = JudgeValues(reference, Of({9, 7}));
  EXPECT_EQ(beside.reason, Reason::kNone);
  EXPECT_FALSE(beside.is_doubtful);
}

TEST(JudgeValues, DoesNotCallItRoundingWhenOnlyTheFirstEagerRunIsTheOddOne) {
  Reference reference = Bounded(Of({1, 2.5})).AsReference();
  reference.eager = Of({1, 2});
  EXPECT_EQ(JudgeValues(reference, Of({1, 2.5})).reason, Reason::kNondeterministic);
}

TEST(JudgeValues, ExcusesOnlyWhatANudgeMoves) {
  Reference reference = Bounded(Of({1, 2})).AsReference();
  reference.nudged = {{.values = Of({1, 2.01})}};
  EXPECT_EQ(JudgeValues(reference, Of({1, 1.99})).reason, Reason::kRounding);
  EXPECT_EQ(JudgeValues(reference, Of({1, 2.1})).reason, Reason::kNone);
  EXPECT_EQ(JudgeValues(reference, Of({1.01, 2})).reason, Reason::kNone);
}

TEST(JudgeValues, AllowsEitherArmOfADecisionAndNothingBetween) {
  Reference reference = Bounded(Of({1})).AsReference();
  reference.nudged = {{.values = Of({5}), .is_flipped = true, .is_isolated = true}};
  EXPECT_TRUE(JudgeValues(reference, Of({5})).needs_flip);
  EXPECT_EQ(JudgeValues(reference, Of({3})).reason, Reason::kNone);
}

TEST(JudgeValues, TellsAWrongFactorFromTheScatterOfFlippedSteps) {
  const at::Tensor values = Iota(1000).sin();
  Bounded gradient(values, {Exactly(values).center,
                            Iota(1000, at::kDouble).fill_(0.1),
                            {},
                            {.has_steps = true, .is_gradient = true}});
  EXPECT_TRUE(gradient.Allows(values + ((Iota(1000) * 7).cos() * 0.1)));
  EXPECT_FALSE(gradient.Allows(values * 1.01));
  gradient.bound.history.common_factor = 0.01;
  EXPECT_TRUE(gradient.Allows(values * 1.01));
}

TEST(JudgeValues, LetsRoundingScaleAGradientThatIsAllRounding) {
  const at::Tensor noise = Iota(1000).sin() * 1e-3;
  const Bounded gradient(noise, {Iota(1000, at::kDouble).zero_(),
                                 Iota(1000, at::kDouble).fill_(0.01),
                                 {},
                                 {.has_steps = true, .is_gradient = true}});
  EXPECT_TRUE(gradient.Allows(noise * 0.5));
  EXPECT_FALSE(gradient.Allows(noise * 100));
}

RC_GTEST_PROP(ResolutionOf, AFactorJustAboveItIsReported, ()) {
  const at::ScalarType dtype = DrawNarrowDtype();
  const int rows = Draw(1, 24);
  const Bounded product = kMm({DrawInexact(rows * 16).to(dtype).view({rows, 16}),
                               DrawInexact(16 * 8).to(dtype).view({16, 8})});
  const double resolution = ResolutionOf(product.AsReference(), product.real).error;
  RC_ASSERT(resolution < 100 * EpsilonOf(dtype));
  RC_ASSERT_FALSE(product.Allows(product.real.to(at::kDouble) * (1 + (1.05 * resolution))));
}

}  // namespace branchsmith::oracles::tests
