#include "generators/build/variety.h"

#include <gtest/gtest.h>

#include "generators/build/python_traits.h"
#include "generators/generate.h"
#include "tests/generators/programs.h"

namespace branchsmith::generators {
namespace {

std::vector<Traits> TraitsOfLines(const Block& lines) {
  return TraitsOf(lines, DenseWith(lines, {2}));
}

class AfterOneCat : public testing::Test {
 protected:
  AfterOneCat() { variety_.Count(TraitsOfLines({Plain(kCat)}), 1); }
  [[nodiscard]] double NoveltyOf(const Code& line) const {
    return variety_.NoveltyOf(TraitsOfLines({Plain(line)}));
  }

  static constexpr const char* kCat = "@2 = torch.cat([$0, $1], 2)";
  Variety variety_;
};

TEST_F(AfterOneCat, OtherNamesAndANumberOfTheSameKindAreNothingNew) {
  EXPECT_EQ(NoveltyOf(kCat), 0.5);
  EXPECT_EQ(NoveltyOf("@3 = torch.cat([$1, $0], 3)"), 0.5);
}

TEST_F(AfterOneCat, EachNewDetailAddsNoveltyAndANewFormAddsMost) {
  const double negative = NoveltyOf("@2 = torch.cat([$0, $1], -2)");
  const double repeated = NoveltyOf("@2 = torch.cat([$0, $0], 2)");
  const double both = NoveltyOf("@2 = torch.cat([$0, $0], -2)");
  EXPECT_GT(std::min(negative, repeated), 0.5);
  EXPECT_GT(both, std::max(negative, repeated));
  EXPECT_LT(both, 1);
  EXPECT_EQ(NoveltyOf("@2 = torch.stack([$0, $1], 2)"), 1);
}

TEST(Variety, TellsTheOrdersOfAnEarlierLinesResultsApart) {
  const auto joined = [](const Code& parts) {
    return TraitsOfLines({Plain("@2, @3 = $0.chunk(2)"), Plain("@4 = torch.cat([" + parts + "])")});
  };
  Variety variety;
  variety.Count(joined("$2, $3"), 1);
  EXPECT_GT(variety.NoveltyOf(joined("$3, $2")), variety.NoveltyOf(joined("$2, $3")));
}

double NoveltyAfter(const Block& tried, const Block& drafted) {
  Variety variety;
  variety.Count(PythonTraitsOf(WithStatements(tried)), 1);
  return variety.TotalNoveltyOf(PythonTraitsOf(WithStatements(drafted)));
}

TEST(PythonTraits, TellSpellingsAndSituationsApartButNotLiterals) {
  const Statement write = Plain("@2 = max($2, 1)");
  const Statement read = Plain(R"(@3 = "a" * $2)");
  const Statement graph_break{.construct = "explicit_break", .text = "graph_break()"};
  const Block tried = {write, read, graph_break};
  const double same = NoveltyAfter(tried, tried);
  const double other_literals =
      NoveltyAfter(tried, {Plain("@2 = max($2, -2)"), Plain(R"(@4 = "b" * $2)"), graph_break});
  const double across_break = NoveltyAfter(tried, {write, graph_break, read});
  const double other_spelling = NoveltyAfter(tried, {Plain("@2 = min($2, 1)"), read, graph_break});
  EXPECT_EQ(other_literals, same);
  EXPECT_GT(across_break, same);
  EXPECT_GT(other_spelling, across_break);
}

TEST(PythonTraits, LeadASearchToMoreFormsThanChanceDoes) {
  const Probe always_runs = [](const std::string&) { return ProbeResult(); };
  const auto forms_with = [&](std::shared_ptr<Variety> variety) {
    const Policy policy{.variety = std::move(variety)};
    std::set<std::size_t> forms;
    for (std::uint64_t index = 0; index < 100; ++index) {
      for (const Traits& each : PythonTraitsOf(Generate({0, index}, policy, always_runs).program))
        forms.insert(each.form);
    }
    return forms.size();
  };
  EXPECT_GT(forms_with(std::make_shared<Variety>()), forms_with(nullptr) * 3 / 2);
}

}  // namespace
}  // namespace branchsmith::generators
