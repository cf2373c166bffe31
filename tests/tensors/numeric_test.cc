#include "oracles/tensors/numeric.h"

#include <cmath>

#include "oracles/tensors/rounding.h"
#include "tests/tensors/tensors.h"

namespace branchsmith::oracles::tests {
namespace {

at::Tensor With(const at::Tensor& tensor, int element, double value) {
  at::Tensor changed = tensor.clone();
  changed[element].fill_(value);
  return changed;
}

// Of a deterministic computation whose result is `exact`, rounded once to `dtype`.
Alternatives RoundedOnce(const at::Tensor& exact, at::ScalarType dtype = at::kFloat) {
  return {.rerun = exact.to(dtype).to(at::kDouble),
          .exact = exact,
          .rounded = {exact.mul(1 + EpsilonOf(dtype)), exact.mul(1 - EpsilonOf(dtype))},
          .coarsest_epsilon = EpsilonOf(dtype)};
}

RC_GTEST_PROP(HowClose, IgnoresLayout, ()) {
  const at::Tensor view = DrawView(DrawInexact(64).to(DrawNarrowDtype()));
  RC_ASSERT(HowClose(view, view.contiguous()) == Closeness::kEqual);
}

RC_GTEST_PROP(HowClose, TakesTheNextValueForRounding, ()) {
  const at::Tensor eager = DrawInexact(Draw(1, 20)).to(DrawNarrowDtype());
  RC_ASSERT(HowClose(eager, eager.nextafter(eager.mul(2))) == Closeness::kLastBits);
}

RC_GTEST_PROP(HowClose, SeesOneWrongElementAnywhere, ()) {
  const at::Tensor eager = DrawInexact(20).to(DrawNarrowDtype());
  const at::Tensor compiled = eager.clone();
  compiled[Draw(0, 20)].mul_(*rc::gen::element(1.03, -1.0, 0.0, kNan, kInf));
  RC_ASSERT(HowClose(eager, compiled) == Closeness::kFar);
  RC_ASSERT(HowClose(compiled, eager) == Closeness::kFar);
}

TEST(HowClose, ReadsALargeTensorToItsEnd) {
  const at::Tensor eager = Iota(70'000);
  EXPECT_EQ(HowClose(eager, With(eager, 69'999, 0)), Closeness::kFar);
}

TEST(HowClose, KnowsTheSpecialValues) {
  EXPECT_EQ(HowClose(Of({kNan, kInf}), Of({-kNan, kInf})), Closeness::kEqual);
  EXPECT_EQ(HowClose(Of({kInf}), Of({-kInf})), Closeness::kFar);
  EXPECT_EQ(HowClose(Of({0.0, 1}), Of({-0.0, 1})), Closeness::kSignOfZero);
  EXPECT_EQ(HowClose(Of({1, 0.0}), Of({1 + 0x1p-23, -0.0})), Closeness::kLastBits);
}

TEST(HowClose, AllowsForCancellationButNotForOneHugeElement) {
  EXPECT_EQ(HowClose(Of({1, 1, 0}), Of({1, 1, 1e-7})), Closeness::kLastBits);
  EXPECT_EQ(HowClose(Of({1, 1, 1e9}), Of({1, 1.01, 1e9})), Closeness::kFar);
  EXPECT_EQ(HowClose(Of({1, 1, 0}, at::kHalf), Of({1, 1, 1e-4}, at::kHalf)), Closeness::kFar);
}

TEST(JudgeValues, TellsApartIntegersThatAreOneDouble) {
  const at::Tensor eager = Of({1, 0x1p60}, at::kLong);
  const at::Tensor compiled = eager.add(Iota(2, at::kLong));
  EXPECT_EQ(HowClose(eager, compiled), Closeness::kFar);
  const NumericVerdict verdict = JudgeValues(eager, compiled, {.rerun = eager, .exact = eager});
  EXPECT_EQ(verdict.reason, Reason::kNone);
  EXPECT_EQ(verdict.element, 1);
}

RC_GTEST_PROP(JudgeValues, ExcusesAFewUnitsInTheLastPlace, ()) {
  const at::ScalarType dtype = DrawNarrowDtype();
  const int count = Draw(1, 100);
  const at::Tensor exact = DrawInexact(count);
  const at::Tensor error = Of(DrawIntegers(count, -4, 5), at::kDouble).mul(EpsilonOf(dtype));
  const at::Tensor compiled = exact.mul(error.add(1)).to(dtype);
  RC_ASSERT(JudgeValues(exact.to(dtype), compiled, RoundedOnce(exact, dtype)).reason ==
            Reason::kRounding);
}

RC_GTEST_PROP(JudgeValues, PointsAtTheWrongElement, ()) {
  const int count = Draw(1, 100);
  const int wrong = Draw(0, count);
  const at::Tensor exact = DrawInexact(count);
  const at::Tensor eager = exact.to(at::kFloat);
  const at::Tensor compiled = eager.nextafter(eager.mul(2));
  compiled[wrong].add_(0.001);
  const NumericVerdict verdict = JudgeValues(eager, compiled, RoundedOnce(exact));
  RC_ASSERT(verdict.reason == Reason::kNone);
  RC_ASSERT(verdict.element == wrong);
  RC_ASSERT(std::abs(verdict.gap - 0.001) < 1e-6);
}

TEST(JudgeValues, CountsAComplexNumberAsOneElement) {
  const at::Tensor eager = Of({1, 2, 3}, at::kComplexFloat);
  const at::Tensor wide = eager.to(at::kComplexDouble);
  EXPECT_EQ(JudgeValues(eager, With(eager, 2, 9), {.rerun = wide, .exact = wide}).element, 2);
}

TEST(JudgeValues, DoesNotBlameTheMoreAccurateSide) {
  const at::Tensor eager = Of({0, 1});
  const Alternatives cancelled = {.rerun = eager.to(at::kDouble),
                                  .exact = Of({0.5, 1}, at::kDouble)};
  EXPECT_EQ(JudgeValues(eager, Of({0.5, 1}), cancelled).reason, Reason::kRounding);
  EXPECT_EQ(JudgeValues(eager, Of({0.5, 1.5}), cancelled).reason, Reason::kNone);
}

TEST(JudgeValues, SeesAWrongFactorThatHidesInEachElementsNoise) {
  const at::Tensor exact = Iota(1024, at::kDouble).div(4096).add(1);
  const at::Tensor noise = Iota(1024, at::kDouble).remainder(2).sub(0.5).mul(0.002);
  Alternatives alternatives = RoundedOnce(exact);
  alternatives.rounded = {exact.add(noise), exact.sub(noise)};
  const at::Tensor eager = exact.to(at::kFloat);
  EXPECT_EQ(JudgeValues(eager, eager.add(noise, 4).to(at::kFloat), alternatives).reason,
            Reason::kRounding);
  EXPECT_EQ(JudgeValues(eager, eager.mul(1.002), alternatives).reason, Reason::kNone);
}

RC_GTEST_PROP(JudgeValues, ExcusesOnlyTheUndefinedElements, ()) {
  const at::Tensor exact = DrawInexact(8);
  const int open = Draw(0, 8);
  const int wrong = Draw(0, 8);
  Alternatives alternatives = RoundedOnce(exact);
  alternatives.undefined = {With(alternatives.rerun, open, kNan)};
  const at::Tensor eager = exact.to(at::kFloat);
  RC_ASSERT(JudgeValues(eager, With(eager, wrong, 7), alternatives).reason ==
            (open == wrong ? Reason::kUndefined : Reason::kNone));
}

TEST(JudgeValues, SaysWhenEagerDiffersFromItself) {
  const at::Tensor other = Of({5, 6}, at::kDouble);
  EXPECT_EQ(JudgeValues(Of({1, 2}), Of({90, 2}), {.rerun = other, .exact = other}).reason,
            Reason::kNondeterministic);
}

TEST(JudgeValues, TakesForRandomOnlyWhatAnotherDrawCouldGive) {
  const at::Tensor exact = Of({0.1, 0.9, 0.4}, at::kDouble);
  const at::Tensor eager = exact.to(at::kFloat);
  const at::Tensor drawn = Of({0.7, 0.2, 0.8});
  Alternatives alternatives = RoundedOnce(exact);
  EXPECT_EQ(JudgeValues(eager, drawn, alternatives).reason, Reason::kNone);
  alternatives.redrawn = Of({0.5, 0.3, 0.1}, at::kDouble);
  EXPECT_EQ(JudgeValues(eager, drawn, alternatives).reason, Reason::kRandom);
  EXPECT_EQ(JudgeValues(eager, drawn.mul(100), alternatives).reason, Reason::kNone);
  EXPECT_EQ(JudgeValues(eager, eager.add(0.001), alternatives).reason, Reason::kNone);
  alternatives.stream_differs = true;
  EXPECT_EQ(JudgeValues(eager, eager.add(0.001), alternatives).reason, Reason::kRandom);
  EXPECT_EQ(JudgeValues(eager, drawn.mul(1e6), alternatives).reason, Reason::kNone);
}

}  // namespace
}  // namespace branchsmith::oracles::tests
