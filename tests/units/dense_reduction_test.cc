#include <gtest/gtest.h>

#include <algorithm>

#include "generators/build/printer.h"
#include "generators/strings.h"
#include "harness/fuzz/dense_cause.h"
#include "harness/reduce/dense.h"
#include "oracles/errors/errors.h"
#include "tests/generators/programs.h"

namespace branchsmith::reduce {
namespace {

using generators::Plain;
using generators::Program;

// A maximum that goes wrong with a NaN in the tail, and with threads if `needs_threads`.
Program Reduced(bool needs_threads) {
  Program program = generators::DenseWith({Plain("@2 = $0 * $1"), Plain("@3 = $2.amax(1)"),
                                           Plain("@4 = $3.exp()"), Plain("@5 = $1.cos()")},
                                          {4, 5});
  program.compiler_options = {{"_inductor.cpp.threads", "2"}, {"_inductor.max_fusion_size", "1"}};
  return ReduceDense(program, {.call = 1, .slice = program}, [&](const Program& p) {
    const bool fails =
        generators::Has(Print(p, {}).source, "amax") &&
        std::ranges::count(p.calls, generators::Inputs::kNanLast, &generators::Call::inputs) > 0 &&
        (!needs_threads || p.compiler_options.contains("_inductor.cpp.threads"));
    return fails ? Answer::kKept : Answer::kLost;
  });
}

TEST(DenseReduction, LeavesTheOperatorAndTheInputsThatFail) {
  const Program small = Reduced(/*needs_threads=*/false);
  EXPECT_EQ(TextsOf(small), std::vector<std::string>{"@3 = $2.amax(1)"});
  ASSERT_EQ(small.calls.size(), 1U);
  EXPECT_EQ(small.calls[0].inputs, generators::Inputs::kNanLast);
  EXPECT_TRUE(small.compiler_options.empty());
}

TEST(DenseReduction, KeepsOnlyTheSettingThatMatters) {
  const Program small = Reduced(/*needs_threads=*/true);
  EXPECT_EQ(small.statements.size(), 1U);
  ASSERT_EQ(small.compiler_options.size(), 1U);
  EXPECT_TRUE(small.compiler_options.contains("_inductor.cpp.threads"));
}

TEST(DenseReduction, TradesAnOperatorForASumIfOnlyItsOperandsMatter) {
  const Program program = generators::DenseWith({Plain("@2 = $0.atan2($1)")}, {2});
  const Program small = ReduceDense(program, {.slice = program}, [](const Program& p) {
    return generators::Has(p.statements.front().text, "$1") ? Answer::kKept : Answer::kLost;
  });
  EXPECT_EQ(TextsOf(small), std::vector<std::string>{"@2 = $0 + $1"});
}

TEST(DenseCause, IsOneForAllHangsButNotForAllCrashes) {
  const auto are_one = [](const oracles::Evidence& evidence) {
    const auto cause = [&](const char* text) {
      return fuzz::DenseCause(generators::DenseWith({Plain(text)}, {2}),
                              {evidence, protocol::Stage::kBackend, {}, {}});
    };
    return cause("@2 = $0.sin()").IsSameAs(cause("@2 = $0.amax(1)"));
  };
  EXPECT_TRUE(are_one(oracles::DescribeHang(3)));
  EXPECT_FALSE(are_one(oracles::DescribeCrash("SIGSEGV")));
}

TEST(DenseCause, IsOneForAllWritesThatAnErrorLosesInAotAutograd) {
  const oracles::Evidence lost{.oracle = "effects",
                               .title = "argument has another value after the call"};
  const auto cause_of = [&](const std::string& write, protocol::Stage stage) {
    Program program = generators::DenseWith({Plain(write), Plain("@2 = $0[$1]")}, {2});
    program.calls = {{.inputs = generators::Inputs::kBadIndex}};
    return fuzz::DenseCause(program, {lost, stage, {}, {}});
  };
  const triage::Cause cause = cause_of("$0.exp_()", protocol::Stage::kAten);
  EXPECT_EQ(cause.Title(lost), "an error after a write leaves a wrong value in an argument");
  EXPECT_TRUE(cause.IsSameAs(cause_of("$0.cos_()", protocol::Stage::kAten)));
  EXPECT_FALSE(cause_of("$0.exp_()", protocol::Stage::kBackend)
                   .IsSameAs(cause_of("$0.cos_()", protocol::Stage::kBackend)));
}

}  // namespace
}  // namespace branchsmith::reduce
