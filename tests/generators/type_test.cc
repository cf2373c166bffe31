#include "generators/type.h"

#include <gtest/gtest.h>

namespace branchsmith::generators {
namespace {

TEST(Broadcast, AlignsShapesAtTheRight) {
  EXPECT_EQ(Broadcast({kRows, 2}, {2}), (Shape{kRows, 2}));
  EXPECT_EQ(Broadcast({}, {kRows}), Shape{kRows});
  EXPECT_EQ(Broadcast({1, 3}, {kRows, 1}), (Shape{kRows, 3}));
}

TEST(Broadcast, RefusesShapesThatFitOnlyForSomeRows) {
  EXPECT_FALSE(Broadcast({kRows}, {3}));
  EXPECT_FALSE(Broadcast({kRows, 2}, {kRows}));
}

}  // namespace
}  // namespace branchsmith::generators
