#include "harness/triage/cause/stages.h"

#include <gtest/gtest.h>

namespace branchsmith::triage {
namespace {

TEST(Stages, ADifferenceThatALaterStageDoesNotHaveIsAnotherOne) {
  std::vector<StageRun> stages = {{.stage = Stage::kCapture, .differs = true},
                                  {.stage = Stage::kAten, .passes = true},
                                  {.stage = Stage::kBackend, .differs = true}};
  EXPECT_EQ(StageOf(stages), Stage::kBackend);
  EXPECT_FALSE(IsUpstream(stages));

  // A stage that could not be compared clears nothing.
  stages[1].passes = false;
  EXPECT_EQ(StageOf(stages), Stage::kCapture);
}

}  // namespace
}  // namespace branchsmith::triage
