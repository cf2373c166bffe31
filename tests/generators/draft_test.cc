#include "generators/draft.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <set>

#include "generators/check.h"
#include "generators/construct.h"
#include "generators/control_flow.h"
#include "tests/generators/programs.h"

namespace branchsmith::generators {
namespace {

int DepthWithin(const Code& code, Span span) {
  return BranchDepth(ProgramOf({code.begin() + span.begin, code.begin() + span.end}));
}

RC_GTEST_PROP(Draft, KeepsEveryInvariant, (std::uint64_t seed, std::uint64_t index)) {
  Rng rng(seed, index);
  const std::optional<Program> draft = Draft(rng, Policy{});
  RC_PRE(draft.has_value());
  RC_ASSERT(FirstViolation(*draft).empty());
}

TEST(Draft, IsRarelyGivenUpAndNeverInvalid) {
  EXPECT_GE(Drafts().size(), 1995U);
  for (const Program& program : Drafts()) ASSERT_EQ(FirstViolation(program), "");
}

TEST(Draft, HasEveryConstructInSomeProgramsButNotInAll) {
  for (const Construct& construct : Constructs()) {
    const auto count = std::ranges::count_if(Drafts(), construct.is_in);
    EXPECT_GE(count, 40) << construct.name;
    if (construct.name == "plain_operation") continue;
    EXPECT_LT(count, std::ssize(Drafts())) << construct.name;
  }
}

TEST(Draft, HasEveryOperatorInSomeProgram) {
  for (const Operator& op : Operators()) {
    const auto has_op = [&](const Program& program) {
      return Contains<Apply>(program, [&](const Apply& apply) { return apply.op == &op; });
    };
    EXPECT_TRUE(std::ranges::any_of(Drafts(), has_op)) << op.key;
  }
}

TEST(Draft, NestsBranchesFourDeepInEveryKindOfPlace) {
  std::set<std::string> places;
  for (const Program& program : Drafts()) {
    for (const Function& function : program.functions) {
      const Code& code = function.code;
      if (DepthWithin(code, {0, code.size()}) < 4) continue;
      const char* callee = function.is_module ? "submodule" : "callee";
      places.insert(&function == program.functions.data() ? "entry" : callee);
      for (std::size_t i = 0; i < code.size(); ++i) {
        if (!code[i].OpensBlock() || DepthWithin(code, BlockOf(code, i)) < 4) continue;
        if (code[i].Is<BeginFor>()) places.insert("loop");
        if (code[i].Is<BeginWith>()) places.insert("mode");
      }
    }
  }
  EXPECT_EQ(places, (std::set<std::string>{"callee", "entry", "loop", "mode", "submodule"}));
}

TEST(Draft, StaysWithinThePolicysLimits) {
  const Policy policy;
  for (const Program& program : Drafts()) {
    ASSERT_LE(std::ssize(Branches(program)), policy.max_branches);
    ASSERT_GE(std::ssize(program.calls), policy.calls.low);
    ASSERT_LE(std::ssize(program.calls), policy.calls.high);
  }
}

}  // namespace
}  // namespace branchsmith::generators
