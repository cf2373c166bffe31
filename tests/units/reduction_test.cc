#include "harness/triage/cause/reduction.h"

#include <gtest/gtest.h>

#include "generators/build/printer.h"
#include "generators/strings.h"
#include "harness/reduce/program.h"
#include "tests/generators/programs.h"

namespace branchsmith::reduce {
namespace {

using generators::Plain;
using generators::Program;

TEST(ProgramReduction, LeavesOnlyWhatIsNeeded) {
  Program program = generators::WithStatements(
      {Plain("@3 = $0 + 1"), generators::IfSum({Plain("@2 = 5"), Plain("@0 = $3.sin()")}),
       Plain("@4 = -$0")},
      {0, 4});
  program.calls.resize(4);
  const Program small = ReduceProgram(program, [](const Program& p) {
    return generators::Has(Print(p, {}).source, "sin") ? Answer::kKept : Answer::kRefused;
  });
  ASSERT_EQ(small.statements.size(), 2U);
  EXPECT_EQ(small.statements[1].text, "@0 = $3.sin()");
  EXPECT_EQ(small.calls.size(), 1U);
}

TEST(ReductionLoop, TriesAgainWhatALaterEditMadePossible) {
  std::string text = "abc";
  const auto drop_letters = [&] {
    std::vector<Edit<char>> edits;
    for (const char letter : text) edits.push_back({{letter}, letter});
    return edits;
  };
  // Only the last letter can go, and `a` has to stay.
  EXPECT_TRUE(Search<char>({drop_letters}, 0, [&](char letter) {
    if (letter == 'a' || letter != text.back()) return Answer::kRefused;
    text.pop_back();
    return Answer::kKept;
  }));
  EXPECT_EQ(text, "a");
  EXPECT_FALSE(Search<char>({drop_letters}, 0, [](char) { return Answer::kOutOfTime; }));
}

TEST(LastThatHolds, FindsItAndAsksAboutItLast) {
  for (int count = 0; count < 12; ++count) {
    for (int good = -1; good < count; ++good) {
      int asked = -1;
      const int found =
          triage::LastThatHolds(count, [&](int step) { return (asked = step) <= good; });
      EXPECT_EQ(found, good);
      EXPECT_TRUE(good < 0 || asked == good);
    }
  }
}

}  // namespace
}  // namespace branchsmith::reduce
