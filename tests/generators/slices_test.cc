#include "generators/ir/slices.h"

#include <gmock/gmock.h>

#include "tests/generators/programs.h"

namespace branchsmith::generators {
namespace {

using testing::ElementsAre;

Program TwoChains() {
  return DenseWith({Plain("@2 = $0.sin()"), Plain("@3 = $1.cos()"), Plain("@4 = $2.flip(0)"),
                    Plain("$4.mul_(2)"), Plain("@5 = $3.sum()")},
                   {2, 5});
}

TEST(Slices, AResultKeepsItsSourcesAlone) {
  const Program slice = SliceForResult(TwoChains(), 5);
  EXPECT_THAT(TextsOf(slice), ElementsAre("@3 = $1.cos()", "@5 = $3.sum()"));
  EXPECT_THAT(slice.results, ElementsAre(5));
}

TEST(Slices, AResultKeepsALaterWriteToWhatMayBeItsView) {
  EXPECT_THAT(TextsOf(SliceForResult(TwoChains(), 2)),
              ElementsAre("@2 = $0.sin()", "@4 = $2.flip(0)", "$4.mul_(2)"));
}

TEST(Slices, AGradientKeepsTheResultsThatFollowFromItsInput) {
  EXPECT_THAT(SliceForGradient(TwoChains(), 0).results, ElementsAre(2));
  EXPECT_THAT(SliceForGradient(TwoChains(), 1).results, ElementsAre(5));
}

TEST(Slices, AnInputThatNothingWritesKeepsNothing) {
  EXPECT_THAT(TextsOf(SliceForWrites(TwoChains(), 1)), ElementsAre());
  EXPECT_EQ(SliceForWrites(TwoChains(), 0).statements.size(), 3U);
}

}  // namespace
}  // namespace branchsmith::generators
