#include "generators/build/builder.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "generators/build/printer.h"
#include "generators/mutate/mutate.h"
#include "generators/operators/operators.h"
#include "generators/strings.h"
#include "tests/generators/programs.h"

namespace branchsmith::generators {
namespace {

int CountWith(const std::string& construct, const Policy& policy, int programs = 300) {
  int count = 0;
  for (int index = 0; index < programs; ++index) {
    count += static_cast<int>(ConstructsIn(Drafted(index, policy)).contains(construct));
  }
  return count;
}

bool PureBlocksArePure(const Program& program) {
  return std::ranges::all_of(Flatten(program.statements), [](const Statement* each) {
    return !Has(each->text, "$PURE") ||
           std::ranges::all_of(Flatten(each->blocks[0]), &Statement::is_pure);
  });
}

TEST(Builder, DraftsAndTheirMutantsKeepTheInvariants) {
  EXPECT_TRUE(rc::check([] {
    const std::uint64_t index = AnyIndex();
    const Program donor = Drafted(index + 1);
    Program program = Drafted(index);
    RC_ASSERT(program == Drafted(index));
    for (std::uint64_t generation = 0; generation < 4; ++generation) {
      const std::string source = Print(program, {}).source;
      RC_LOG(source);
      RC_ASSERT(IsWellScoped(program));
      RC_ASSERT(PureBlocksArePure(program));
      RC_ASSERT(!Has(source, "$") && !Has(source, "`"));
      Rng rng(index, generation);
      program = Mutate(program, generation % 2 == 0 ? nullptr : &donor, rng, {});
    }
  }));
}

TEST(Rng, GivesTheStartOfAnEmptyInterval) {
  Rng rng(1, 2);
  for (const int size : {0, kRows, -7}) EXPECT_EQ(rng.Within({1, size}), 1);
}

TEST(Builder, CrossoverTakesFromBothParents) {
  const Program parent = WithStatements({Plain("@0 = $0.sin()")});
  const Program donor = WithStatements({Plain("@3 = $0.cos()")}, {3});
  Rng rng(0, 0);
  const std::string source = Print(Mutate(parent, &donor, rng, {}), {}).source;
  EXPECT_TRUE(Has(source, ".sin()") && Has(source, ".cos()")) << source;
}

TEST(Builder, EachProgramUsesFewConstructsAndAllProgramsUseAllButTheDenseOnes) {
  std::set<std::string> all;
  for (std::uint64_t index = 0; index < 3000; ++index) {
    const std::set<std::string> own = ConstructsIn(Drafted(index, {.options = {"_inductor."}}));
    EXPECT_LT(own.size(), Constructs().size() / 4);
    all.insert(own.begin(), own.end());
  }
  for (const Construct& each : Constructs())
    EXPECT_NE(all.contains(std::string(each.name)), each.NeedsDense()) << each.name;
}

TEST(Builder, RestartsOnlyWhereABackendHasCachesOnDisk) {
  EXPECT_EQ(CountWith("warm_start", {}), 0);
}

TEST(Builder, FollowsFocusExclusionAndDamping) {
  const int usual = CountWith("dict", {});
  EXPECT_GT(usual, 0);
  EXPECT_GT(CountWith("dict", {.focus = {"dict"}}), 250);
  EXPECT_GT(CountWith("dict", {.focus = {"state"}}), usual);
  EXPECT_EQ(CountWith("dict", {.without = {"state"}}), 0);
  EXPECT_LT(CountWith("item", {.damping = {{"item", 10}}}), CountWith("item", {}) / 2);
}

TEST(Builder, MutantsObeyANarrowerPolicyThanTheirParents) {
  const Policy narrow{.without = {"overrides", "backward", "new_size"},
                      .support = {.operators = {"add", "mul", "sum", "gt"}}};
  int parents_that_disobey = 0;
  for (std::uint64_t index = 0; index < 100; ++index) {
    const Program parent = Drafted(index);
    parents_that_disobey += static_cast<int>(!Obeys(parent, narrow));
    Rng rng(1, index);
    EXPECT_TRUE(Obeys(Mutate(parent, nullptr, rng, narrow), narrow)) << index;
  }
  EXPECT_GT(parents_that_disobey, 50);
}

TEST(Builder, ConstructsAreNamedAfterTheirFiles) {
  ASSERT_NE(ConstructNamed("early_return"), nullptr);
  EXPECT_EQ(ConstructNamed("early_return")->family, "control");
  for (const Construct& each : Constructs()) {
    EXPECT_EQ(std::ranges::count(kFamilies, each.family), 1) << each.name;
    EXPECT_EQ(ConstructNamed(each.name), &each) << "two files are called " << each.name;
  }
}

TEST(Builder, HasOverTwoHundredOperators) { EXPECT_GE(OperatorNames().size(), 200U); }

}  // namespace
}  // namespace branchsmith::generators
