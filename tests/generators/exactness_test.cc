#include "generators/exactness.h"

#include <gtest/gtest.h>

#include "generators/check.h"
#include "tests/generators/programs.h"

namespace branchsmith::generators {
namespace {

// An argument is up to 2^4 halves from zero, so it stays exact when squared twice but not thrice.
Instruction Square(Variable variable, Spelling spelling = Spelling::kFunction) {
  return Assign(variable, "square", {variable}, spelling);
}

Program Repeated(int trips, const Instruction& body) {
  Program program = ProgramOf({});
  const Variable counter = AddVariable(program, Type::Int());
  program.functions[0].code = {{BeginFor{trips}, {}, {counter}}, body, {End{}}, Returns(kX)};
  return program;
}

TEST(IsExact, CountsEveryTripOfALoop) {
  EXPECT_TRUE(IsExact(Repeated(2, Square(kX))));
  EXPECT_FALSE(IsExact(Repeated(3, Square(kX))));
}

TEST(IsExact, TakesTheWorseArmOfABranch) {
  const Instruction square = Square(kX);
  EXPECT_TRUE(IsExact(ProgramOf({If(kX), square, {Else{}}, square, {End{}}, square, Returns(kX)})));
  EXPECT_FALSE(IsExact(ProgramOf({If(kX), square, square, {End{}}, square, Returns(kX)})));
  EXPECT_FALSE(
      IsExact(ProgramOf({If(kX), {Else{}}, square, square, {End{}}, square, Returns(kX)})));
}

TEST(IsExact, AppliesTheModesOfEachCall) {
  Program program = Repeated(3, Negate(kX));
  program.modes = {{Mode::Kind::kRewrite, &OperatorByKey("neg"), &OperatorByKey("square")}};
  EXPECT_TRUE(IsExact(program));
  program.calls.push_back({2, {{1, 2}}, {0}});
  EXPECT_FALSE(IsExact(program));
}

TEST(IsExact, SeesACalleeWriteToItsArgument) {
  const auto with_callee_spelling = [](Spelling spelling) {
    Program program = ProgramOf({Square(kX), {Invoke{1}, {kX}, {kZ}}, Square(kX), Returns(kX)});
    program.functions.push_back({.parameters = {kY}, .code = {Square(kY, spelling), Returns(kY)}});
    return program;
  };
  EXPECT_TRUE(IsExact(with_callee_spelling(Spelling::kMethod)));
  EXPECT_FALSE(IsExact(with_callee_spelling(Spelling::kInPlaceMethod)));
}

TEST(MakeExact, RepairsResultsThatGrowTooLargeOrTooFine) {
  for (Program program : {Repeated(5, Square(kX)), Repeated(9, Assign(kX, "div", {kX, 8.0}))}) {
    ASSERT_FALSE(IsExact(program));
    ASSERT_TRUE(MakeExact(program));
    EXPECT_EQ(FirstViolation(program), "");
  }
}

TEST(MakeExact, LeavesAnExactProgramAlone) {
  Program program = Repeated(2, Square(kX));
  ASSERT_TRUE(MakeExact(program));
  EXPECT_EQ(program.functions[0].code.size(), 4U);
}

}  // namespace
}  // namespace branchsmith::generators
