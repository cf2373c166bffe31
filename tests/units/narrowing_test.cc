#include "harness/blame/narrowing.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace branchsmith::blame {
namespace {

struct Asked {
  Narrowed narrowed;
  int questions = 0;
};

Asked NarrowHundred(const std::set<int>& needed, std::size_t most) {
  std::set<int> all;
  for (int step = 0; step < 100; ++step) all.insert(step);
  Asked asked;
  const auto shows = [&](const std::set<int>& kept) {
    ++asked.questions;
    return std::ranges::includes(kept, needed);
  };
  asked.narrowed = Narrow(all, shows, most);
  return asked;
}

TEST(Narrow, FindsOneOperationAmongAHundredInEightQuestions) {
  for (const int wrong : {0, 1, 50, 98, 99}) {
    const Asked asked = NarrowHundred({wrong}, 4);
    EXPECT_EQ(asked.narrowed.all, std::set{wrong});
    EXPECT_LE(asked.questions, 8);
  }
}

TEST(Narrow, FindsOperationsThatLieFarApart) {
  for (const std::set<int>& needed : {std::set{0, 99}, {40, 41}, {3, 30, 77}})
    EXPECT_EQ(NarrowHundred(needed, 4).narrowed.all, needed);
}

TEST(Narrow, KeepsWhatItHasNotLookedInto) {
  const Narrowed narrowed = NarrowHundred({10, 20, 30}, 2).narrowed;
  EXPECT_EQ(narrowed.needed, (std::set{10, 30}));
  EXPECT_TRUE(narrowed.all.contains(20));
}

}  // namespace
}  // namespace branchsmith::blame
