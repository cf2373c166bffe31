#include "generators/control_flow.h"

#include <gtest/gtest.h>

#include "tests/generators/programs.h"

namespace branchsmith::generators {
namespace {

int CallsNeededBy(const Code& code) { return CallsNeeded(ProgramOf(code), code, {0, code.size()}); }

TEST(BranchDepth, CountsNestingButNotElif) {
  const Instruction end{End{}};
  EXPECT_EQ(BranchDepth(ProgramOf({If(kX), end, If(kX), end, Returns(kX)})), 1);
  EXPECT_EQ(BranchDepth(ProgramOf({If(kX), If(kX), end, end, Returns(kX)})), 2);
  EXPECT_EQ(BranchDepth(ProgramOf({If(kX), {Else{}}, If(kX), end, end, Returns(kX)})), 1);
  EXPECT_EQ(BranchDepth(ProgramOf({If(kX), {Else{}}, If(kX), end, Negate(kX), end, Returns(kX)})),
            2);
}

TEST(Branches, ListsACalleesBranchesOnceWhereItIsFirstCalled) {
  const Instruction call{Invoke{1}, {kX}, {kX}};
  Program program = ProgramOf({If(kX), call, {End{}}, If(kX), call, {End{}}, Returns(kX)});
  program.functions.push_back({.parameters = {kY}, .code = {If(kY), {End{}}, Returns(kY)}});
  EXPECT_EQ(Branches(program), (std::vector<Site>{{0, 0}, {1, 0}, {0, 3}}));
}

TEST(CallsNeeded, GrowsWithNestingAndEarlyReturnsButNotWithSequence) {
  const Instruction end{End{}};
  EXPECT_EQ(CallsNeededBy({If(kX), end, If(kX), end, Returns(kX)}), 2);
  EXPECT_EQ(CallsNeededBy({If(kX), If(kX), end, end, Returns(kX)}), 3);
  EXPECT_EQ(CallsNeededBy({If(kX), Returns(kX), end, If(kX), end, Returns(kX)}), 3);
}

}  // namespace
}  // namespace branchsmith::generators
