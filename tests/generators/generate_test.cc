#include "generators/generate.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <set>
#include <sstream>
#include <stdexcept>

#include "generators/construct.h"

namespace branchsmith::generators {
namespace {

// Reads only the script, and pretends that calls 0 and 1 reach every condition with 10 and 20.
ProbeResult ReachEveryCondition(const std::string& source) {
  ProbeResult result;
  std::istringstream lines(source);
  std::string text;
  for (int line = 1; std::getline(lines, text); ++line) {
    if (!text.ends_with(":  # may break")) continue;
    const std::size_t symbol = text.find_first_of("<>");
    const double threshold = std::stod(text.substr(symbol + 2));
    for (const int call : {0, 1}) {
      const double value = 10.0 * (call + 1);
      result.samples.push_back({line, call, value, (value > threshold) == (text[symbol] == '>')});
    }
  }
  return result;
}

Generated GenerateEager(std::uint64_t seed, std::uint64_t index) {
  return Generate(seed, index, "eager", ReachEveryCondition);
}

RC_GTEST_PROP(Generate, DependsOnlyOnSeedAndIndex, (std::uint64_t seed, std::uint64_t index)) {
  const std::string source = GenerateEager(seed, index).source;
  RC_ASSERT(GenerateEager(seed, index + 1).source != source);
  RC_ASSERT(GenerateEager(seed + 1, index).source != source);
  RC_ASSERT(GenerateEager(seed, index).source == source);
}

TEST(Generate, DescribesWhatItPrints) {
  std::set<std::string> seen;
  int deepest = 0;
  for (std::uint64_t index = 0; index < 300; ++index) {
    const Generated generated = GenerateEager(1, index);
    SCOPED_TRACE(generated.source);
    const auto lists = [&](const char* name) {
      return std::ranges::count(generated.constructs, name) > 0;
    };
    const auto prints = [&](const char* text) {
      return generated.source.find(text) != std::string::npos;
    };
    ASSERT_EQ(2 * generated.branches, std::ssize(ReachEveryCondition(generated.source).samples));
    ASSERT_EQ(lists("for_loop"), prints(" in range("));
    ASSERT_EQ(lists("elif_chain"), prints("elif "));
    ASSERT_EQ(lists("callee"), prints("def helper"));
    ASSERT_EQ(lists("submodule"), prints("class Block"));
    ASSERT_EQ(lists("decorator"), prints("@torch.compile"));
    ASSERT_EQ(lists("module_compile"), prints("model.compile"));
    seen.insert(generated.constructs.begin(), generated.constructs.end());
    deepest = std::max(deepest, generated.depth);
  }
  EXPECT_EQ(seen.size(), Constructs().size());
  EXPECT_GE(deepest, 4);
}

TEST(Generate, ChangesNothingButTheBackendForAnotherBackend) {
  std::string source = GenerateEager(1, 0).source;
  source.replace(source.find("eager"), 5, "inductor");
  EXPECT_EQ(Generate(1, 0, "inductor", ReachEveryCondition).source, source);
}

TEST(Generate, CountsADraftThatFailsAndTriesAnother) {
  int probes = 0;
  const Generated generated = Generate(1, 0, "eager", [&](const std::string& source) {
    return probes++ == 0 ? ProbeResult{"TypeError"} : ReachEveryCondition(source);
  });
  EXPECT_EQ(generated.discarded, std::vector<std::string>{"fails eagerly"});
  EXPECT_NE(generated.source, GenerateEager(1, 0).source);
}

TEST(Generate, ThrowsTheErrorOfAProbeThatKeepsFailing) {
  try {
    Generate(1, 0, "eager", [](const std::string&) { return ProbeResult{"no torch"}; });
    FAIL() << "nothing was thrown";
  } catch (const std::runtime_error& error) {
    EXPECT_STREQ(error.what(), "generated programs keep failing eagerly: no torch");
  }
}

}  // namespace
}  // namespace branchsmith::generators
