#include "generators/edits.h"

#include <gtest/gtest.h>

#include "generators/printer.h"
#include "generators/shrink.h"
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

TEST(Edits, ShrinkingLeavesOnlyWhatIsNeeded) {
  Program program = WithStatements(
      {Plain("@3 = $0 + 1"), IfSum({Plain("@2 = 5"), Plain("@0 = $3.sin()")}), Plain("@4 = -$0")},
      {0, 4});
  program.calls.resize(4);
  const Program small =
      Shrink(program, [](const Program& p) { return Has(Print(p, {}).source, "sin"); });
  ASSERT_EQ(small.statements.size(), 2U);
  EXPECT_EQ(small.statements[0].text, "@3 = $0.clone()");
  EXPECT_EQ(small.statements[1].text, "@0 = $3.sin()");
  EXPECT_EQ(small.calls.size(), 1U);
}

}  // namespace
}  // namespace branchsmith::generators
