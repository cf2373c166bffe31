#include "generators/build/variety.h"

#include <gtest/gtest.h>

#include "tests/generators/programs.h"

namespace branchsmith::generators {
namespace {

std::vector<Traits> TraitsOfLines(const Block& lines) {
  return TraitsOf(lines, DenseWith(lines, {2}));
}

class AfterOneCat : public testing::Test {
 protected:
  AfterOneCat() { variety_.Count(TraitsOfLines({Plain(kCat)}), 1); }
  [[nodiscard]] double NoveltyOf(const Code& line) const {
    return variety_.NoveltyOf(TraitsOfLines({Plain(line)}));
  }

  static constexpr const char* kCat = "@2 = torch.cat([$0, $1], 2)";
  Variety variety_;
};

TEST_F(AfterOneCat, OtherNamesAndANumberOfTheSameKindAreNothingNew) {
  EXPECT_EQ(NoveltyOf(kCat), 0.5);
  EXPECT_EQ(NoveltyOf("@3 = torch.cat([$1, $0], 3)"), 0.5);
}

TEST_F(AfterOneCat, EachNewDetailAddsNoveltyAndANewFormAddsMost) {
  const double negative = NoveltyOf("@2 = torch.cat([$0, $1], -2)");
  const double repeated = NoveltyOf("@2 = torch.cat([$0, $0], 2)");
  const double both = NoveltyOf("@2 = torch.cat([$0, $0], -2)");
  EXPECT_GT(std::min(negative, repeated), 0.5);
  EXPECT_GT(both, std::max(negative, repeated));
  EXPECT_LT(both, 1);
  EXPECT_EQ(NoveltyOf("@2 = torch.stack([$0, $1], 2)"), 1);
}

TEST(Variety, TellsTheOrdersOfAnEarlierLinesResultsApart) {
  const auto joined = [](const Code& parts) {
    return TraitsOfLines({Plain("@2, @3 = $0.chunk(2)"), Plain("@4 = torch.cat([" + parts + "])")});
  };
  Variety variety;
  variety.Count(joined("$2, $3"), 1);
  EXPECT_GT(variety.NoveltyOf(joined("$3, $2")), variety.NoveltyOf(joined("$2, $3")));
}

}  // namespace
}  // namespace branchsmith::generators
