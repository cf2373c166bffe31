#include <gtest/gtest.h>

#include <algorithm>

#include "harness/fuzz/corpus.h"
#include "harness/fuzz/damping.h"
#include "harness/fuzz/features.h"

namespace branchsmith::fuzz {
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

TEST(Cover, KeepsEveryFeatureWithFewSets) {
  std::vector<std::size_t> chosen = Cover({{1, 2}, {1, 2, 3, 4}, {}, {4, 5}, {3}});
  std::ranges::sort(chosen);
  EXPECT_EQ(chosen, (std::vector<std::size_t>{1, 3}));
}

TEST(Features, TellKindsOfGuardApartButNotNames) {
  const auto of = [](const std::string& guard) {
    protocol::CompareReply reply;
    reply.frames = {{.outcome = oracles::FrameOutcome::kWhole, .failed_guards = {guard}}};
    return FeaturesOf(reply, {});
  };
  const Features size = of("tensor 'x' size mismatch at index 0. expected 2, actual 3");
  EXPECT_EQ(size, of("tensor 'other' size mismatch at index 1. expected 4, actual 5"));
  EXPECT_NE(size, of("tensor 'x' stride mismatch at index 0. expected 2, actual 3"));
}

TEST(Features, TellLoweringsAndTheLoopsOfKernelsApart) {
  const auto of = [](const std::string& lowering, const std::string& loop, int number) {
    protocol::LowerReply lowered;
    lowered.reached = {lowering};
    lowered.kernels = {"if(C10_" + loop + "(x0 < 8))\nauto tmp9 = tmp" + std::to_string(number) +
                       ".exp();"};
    return FeaturesOf({}, lowered);
  };
  const Features features = of("exp float32", "LIKELY", 1);
  EXPECT_EQ(features, of("exp float32", "LIKELY", 2));
  EXPECT_NE(features, of("exp float32", "UNLIKELY", 1));
  EXPECT_NE(features, of("exp bfloat16", "LIKELY", 1));
}

TEST(Features, TellAKernelsFunctionsApartButNotItsBuffers) {
  const auto of = [](const std::string& in_tail, const std::string& after = "") {
    protocol::LowerReply lowered;
    lowered.kernels = {"  if(C10_UNLIKELY(x0 < 8))\n  {\n    " + in_tail + "\n  }\n  " + after};
    return FeaturesOf({}, lowered);
  };
  const std::string largest = "tmp_acc0_vec = argmax_combine_vec<float, 1, 2, true>(tmp0, x1);";
  EXPECT_NE(of(largest), of("tmp_acc0_vec = argmin_combine_vec<float, 1, 2, true>(tmp0, x1);"));
  EXPECT_NE(of(largest), of("", largest));
  EXPECT_EQ(of("auto tmp0 = in_ptr0[static_cast<int64_t>(x0)];"),
            of("auto tmp0 = in_ptr7[static_cast<int64_t>(x0)];"));
}

}  // namespace
}  // namespace branchsmith::fuzz
