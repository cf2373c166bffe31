#include "generators/edits.h"

#include <gtest/gtest.h>

#include "generators/check.h"
#include "generators/control_flow.h"
#include "tests/generators/programs.h"

namespace branchsmith::generators {
namespace {

TEST(FoldBranch, KeepsTheLongerArmWithoutItsReturn) {
  Program program = ProgramOf(
      {If(kX), Negate(kX), {Else{}}, Assign(kY, "abs", {kX}), Returns(kY), {End{}}, Returns(kX)});
  FoldBranch(program, {0, 0});
  const Code& code = program.functions[0].code;
  ASSERT_EQ(code.size(), 2U);
  EXPECT_EQ(code[0].outputs, std::vector{kY});
  EXPECT_TRUE(code[1].Reads(kX));
}

TEST(FoldBranch, KeepsEveryInvariantWhicheverBranchItFolds) {
  for (const Program& draft : Drafts()) {
    for (const Site site : Branches(draft)) {
      Program program = draft;
      FoldBranch(program, site);
      DropUnused(program);
      ASSERT_EQ(FirstViolation(program), "");
      ASSERT_LT(Branches(program).size(), Branches(draft).size());
    }
  }
}

TEST(DropUnused, RenumbersWhatRemains) {
  Program program = ProgramOf({{Invoke{2}, {kX}, {kX}}, Returns(kX)});
  program.functions.push_back({.parameters = {kY}, .code = {Returns(kY)}});
  program.functions.push_back({.parameters = {kZ}, .code = {Returns(kZ)}});
  program.functions[0].is_module = true;
  program.functions[0].attributes = {{AddVariable(program, Type::Tensor({})), {}, {1}}};
  program.modes = {{}, {Mode::Kind::kRewrite, &OperatorByKey("add"), &OperatorByKey("sub")}};
  program.calls[0].modes = {1};

  DropUnused(program);

  EXPECT_EQ(FirstViolation(program), "");
  ASSERT_EQ(program.functions.size(), 2U);
  EXPECT_EQ(program.functions[1].parameters, std::vector{kZ});
  EXPECT_TRUE(program.functions[0].attributes.empty());
  ASSERT_EQ(program.modes.size(), 1U);
  EXPECT_EQ(program.modes[0].kind, Mode::Kind::kRewrite);
}

}  // namespace
}  // namespace branchsmith::generators
