// An oracle needs nothing but its registration.
#include <gtest/gtest.h>

#include "oracles/oracle.h"

namespace branchsmith::oracles {
namespace {

TEST(ToyOracle, IsAskedAndNamedWhileItIsRegistered) {
  const std::vector<Frame> frames(3);
  const RunPair run{"", {}, frames};
  {
    const OracleRegistration toy(
        {.name = "frames", .concern = Concern::kBreaks, .judge_run = [](const RunPair& pair) {
           return pair.frames.size() > 2 ? std::optional(Evidence{.title = "too many frames"})
                                         : std::nullopt;
         }});
    const Evidence found = JudgeRun(run).value_or(Evidence());
    EXPECT_EQ(found.oracle + ": " + found.title, "frames: too many frames");
    EXPECT_TRUE(found.IsAboutCapture());
    EXPECT_FALSE(JudgeRun({"", {}, {}}));
  }
  EXPECT_FALSE(JudgeRun(run));
}

}  // namespace
}  // namespace branchsmith::oracles
