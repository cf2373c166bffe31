#include <gtest/gtest.h>

#include <algorithm>

#include "harness/campaign/cause.h"
#include "harness/campaign/corpus.h"
#include "harness/campaign/damping.h"
#include "harness/campaign/features.h"

namespace branchsmith::campaign {
namespace {

TEST(Damping, BlamesTheCauseAndNotItsCompany) {
  Damping damping;
  for (int round = 0; round < 20; ++round) {
    damping.Record({"common", "cause", round % 2 == 0 ? "even" : "odd"}, true);
    for (int clean = 0; clean < 3; ++clean) damping.Record({"common", "even", "odd"}, false);
  }
  const auto percentages = damping.Percentages();
  EXPECT_EQ(percentages.at("cause"), 10);
  EXPECT_GT(percentages.at("common"), 90);
  EXPECT_GT(percentages.at("even"), 90);
}

Cause CauseOf(const char* stage, const char* title, const generators::Block& statements) {
  Cause cause({.oracle = "outputs", .title = title}, {{stage, "", true}});
  cause.Describe({.variables = {{"x", {"tensor"}}}, .statements = statements});
  return cause;
}

TEST(Cause, OfABackendIsTheOperatorThatItsProgramsShare) {
  const auto of = [](const char* title, const char* text) {
    return CauseOf("backend", title, {{"operator", true, text}});
  };
  Cause cause = of("value", "@0 = $0.abs().flatten()");
  EXPECT_TRUE(cause.Absorb(of("shape", "@0 = $0.mT.flatten()")));
  EXPECT_EQ(cause.words, generators::Words{"flatten"});
  EXPECT_FALSE(cause.Absorb(of("value", "@0 = $0.abs()")));
}

TEST(Cause, OfCaptureIsItsConstructsAndItsSymptom) {
  const generators::Statement dict{"dict", false, "pass"};
  Cause cause = CauseOf("capture", "value", {dict, {"branch", false, "pass"}});
  EXPECT_TRUE(cause.Absorb(CauseOf("capture", "value", {dict, {"closure", false, "pass"}})));
  EXPECT_FALSE(cause.Absorb(CauseOf("capture", "order", {dict})));
  EXPECT_FALSE(cause.Absorb(CauseOf("capture", "value", {{"deque", false, "pass"}})));
}

TEST(Cause, ThatNeedsNothingSwallowsNoOther) {
  Cause cause = CauseOf("backend", "value", {});
  EXPECT_FALSE(cause.Absorb(CauseOf("backend", "value", {{"operator", true, "@0 = $0.abs()"}})));
  EXPECT_TRUE(cause.Absorb(CauseOf("backend", "value", {})));
}

TEST(Cover, KeepsEveryFeatureWithFewSets) {
  std::vector<std::size_t> chosen = Cover({{1, 2}, {1, 2, 3, 4}, {}, {4, 5}, {3}});
  std::ranges::sort(chosen);
  EXPECT_EQ(chosen, (std::vector<std::size_t>{1, 3}));
}

TEST(Features, TellKindsOfGuardApartButNotNames) {
  const auto of = [](const std::string& guard) {
    return FeaturesOf({.frames = {{.outcome = "whole", .failed_guards = {guard}}}});
  };
  const Features size = of("tensor 'x' size mismatch at index 0. expected 2, actual 3");
  EXPECT_EQ(size, of("tensor 'other' size mismatch at index 1. expected 4, actual 5"));
  EXPECT_NE(size, of("tensor 'x' stride mismatch at index 0. expected 2, actual 3"));
}

}  // namespace
}  // namespace branchsmith::campaign
