#include "harness/explore/explorer.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

namespace branchsmith::explore {
namespace {

// A call on one float, 0 at first: `if x > 1000:`, and inside it `if abs(x - 1500) < 5:`.
Attempt NestedBranches(const std::string& variant) {
  double x = 0;
  for (auto at = variant.find("shift="); at != std::string::npos;
       at = variant.find("shift=", at + 1)) {
    x += std::stod(variant.substr(at + 6));
  }
  Attempt attempt{.ran = variant.find("moved(") != std::string::npos,
                  .outcomes = {{"outer", x > 1000, std::abs(x - 1000)}}};
  const double gap = std::abs(x - 1500) - 5;
  if (x > 1000) attempt.outcomes.push_back({"inner", gap < 0, std::abs(gap)});
  return attempt;
}

TEST(Explore, ClimbsIntoANarrowNestedBranchRepeatably) {
  std::vector<Outcome> reached = NestedBranches("").outcomes;
  const std::vector<std::string> variants = Explore({{"float"}}, reached, NestedBranches, 600);
  EXPECT_EQ(Explore({{"float"}}, reached, NestedBranches, 600), variants);
  EXPECT_LE(variants.size(), 3U);  // One for each way that was missing.
  for (const std::string& variant : variants) {
    for (const Outcome& outcome : NestedBranches(variant).outcomes) reached.push_back(outcome);
  }
  EXPECT_GE(std::ranges::count(reached, "inner", &Outcome::branch), 2);
  EXPECT_TRUE(OneSided(reached).empty());
}

TEST(Explore, GivesUpOnADeadBranchAndKeepsTheChangesThatRun) {
  int attempts = 0;
  const Try dead = [&](const std::string& variant) {
    ++attempts;
    return Attempt{variant == "change_dtype(inputs)", {{"dead", false, 1}}};
  };
  EXPECT_EQ(Explore({{"tensor", "float32", {2, 3}, true}}, {{"dead", false}}, dead, 10),
            std::vector<std::string>{"change_dtype(inputs)"});
  EXPECT_LT(attempts, 1000);
}

TEST(OneSided, ListsEachBranchOnceInSourceOrder) {
  const std::vector<Outcome> found = OneSided({{"a", true, 0, "f.py", 10},
                                               {"both", true},
                                               {"b", false, 0, "f.py", 9},
                                               {"a", true, 0, "f.py", 10},
                                               {"both", false}});
  ASSERT_EQ(found.size(), 2U);
  EXPECT_EQ(found[0].branch, "b");
  EXPECT_EQ(found[1].branch, "a");
}

}  // namespace
}  // namespace branchsmith::explore
