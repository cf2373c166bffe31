#include "generators/ir/code.h"

#include <gtest/gtest.h>

#include "generators/build/snippet.h"

namespace branchsmith::generators {
namespace {

TEST(Code, TellsHolesFromPythonsOwnAtSigns) {
  const auto bracketed = [](const Hole& hole) { return "<" + hole.Text() + ">"; };
  EXPECT_EQ(Substitute("@12 = $3 @ $t_ab.mT + $MEASUREtorch", bracketed),
            "<@12> = <$3> @ <$t_ab>.mT + <$MEASURE>torch");
  const std::vector<Mention> mentions = Mentions("@torch.no_grad() @7 = $10 @ $BODY");
  ASSERT_EQ(mentions.size(), 2U);
  EXPECT_TRUE(mentions[0].variable == 7 && mentions[0].binds);
  EXPECT_TRUE(mentions[1].variable == 10 && !mentions[1].binds);
}

TEST(Code, KnowsBlocks) {
  EXPECT_EQ(BlockKindOf("    $PURE$4"), BlockKind::kPure);
  EXPECT_EQ(BlockKindOf("    $ASSIGN$4()"), std::nullopt);
  EXPECT_FALSE(DefinesForLater("for @1 in $2:\n    $LOOP", "for @1 in $2:"));
  EXPECT_TRUE(DefinesForLater("with $2:\n    $OPEN\n    @1 = 2", "    @1 = 2"));
}

TEST(Code, ChoosesEachAlternative) {
  std::set<Code> chosen;
  for (std::uint64_t stream = 0; stream < 40; ++stream) {
    Rng rng(0, stream);
    chosen.insert(Choose(rng, "f(`a;b``;, c`)"));
  }
  EXPECT_EQ(chosen, (std::set<Code>{"f(a)", "f(b)", "f(a, c)", "f(b, c)"}));
}

}  // namespace
}  // namespace branchsmith::generators
