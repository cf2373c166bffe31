#include "generators/ir/edits.h"

#include <gtest/gtest.h>

#include "generators/build/printer.h"
#include "generators/mutate/without.h"
#include "tests/generators/programs.h"

namespace branchsmith::generators {
namespace {

TEST(Edits, RemovalTakesItsReadersAlongAndReturnsWhatTheyRead) {
  const Block chain = {Plain("@3 = $0 + 1"), Plain("@4 = $3 * 2")};
  Program program = WithStatements(chain, {4});
  Remove(program, 1);
  EXPECT_EQ(program.results, std::vector<Id>{3});
  program = WithStatements(chain, {4});
  Remove(program, 0);
  EXPECT_TRUE(program.statements.empty() && program.results.empty());
}

TEST(Edits, KeepEveryReadDefined) {
  EXPECT_TRUE(rc::check([] {
    Program program = Drafted(AnyIndex());
    while (const std::size_t count = Flatten(program.statements).size()) {
      const std::size_t index = AnyIndex() % count;
      if (*rc::gen::arbitrary<bool>()) {
        Remove(program, index);
      } else {
        Unwrap(program, index);
      }
      RC_ASSERT(Flatten(program.statements).size() < count);
      RC_ASSERT(IsWellScoped(program));
    }
  }));
}

TEST(Edits, WithoutAWordItsStatementsAndWhatNeedsThemGo) {
  const Program rest = Without(
      WithStatements({Plain("@3 = $0.sin()"), Plain("@4 = $3 + 1"), Plain("@0 = -$0")}), {"sin"});
  ASSERT_EQ(rest.statements.size(), 1U);
  EXPECT_EQ(rest.statements[0].text, "@0 = -$0");
}

}  // namespace
}  // namespace branchsmith::generators
