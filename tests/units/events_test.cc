// The oracles that read events and frames: errors, overwrites, breaks, guards and ratchet.
#include <gtest/gtest.h>

#include "oracles/breaks/breaks.h"
#include "oracles/errors/errors.h"
#include "oracles/guards/guards.h"
#include "oracles/oracle.h"
#include "oracles/ratchet.h"

namespace branchsmith::oracles {
namespace {

std::string TitleOf(const std::optional<Evidence>& found) { return found ? found->title : "none"; }

Frame FrameAt(int event, FrameOutcome outcome, int line = 5, const std::string& file = "a.py") {
  return {.event = event,
          .site = {.kind = EventKind::kCall, .name = "f"},
          .name = "f",
          .outermost = true,
          .outcome = outcome,
          .graphs = 1,
          .reason = "jump",
          .stack = {{file, line, "f", "if x:"}}};
}

std::optional<Evidence> FindOverwrite(const std::vector<EarlierResult>& eager,
                                      const std::vector<EarlierResult>& compiled) {
  const std::vector<std::string> streams(3);
  const std::vector<Evidence> found = JudgeEvent(
      {{.earlier = eager, .streams = streams}, {.earlier = compiled, .streams = streams}, {}});
  return found.empty() ? std::nullopt : std::optional(found.front());
}

TEST(Errors, TellsADifferenceFromAnEquivalentErrorOrARefusal) {
  using enum ErrorMatch;
  const Raised key{"KeyError", "k", {}, Origin::kProgram};
  EXPECT_EQ(MatchErrors({}, {}), kSame);
  EXPECT_EQ(MatchErrors(key, {"KeyError", "other words", {}, Origin::kProgram}), kSame);
  EXPECT_EQ(MatchErrors(key, {}), kDifferent);
  EXPECT_EQ(MatchErrors({}, {"Failed", "", {}, Origin::kCompiler}), kDifferent);
  EXPECT_EQ(MatchErrors(key, {"Sub", "", {"KeyError"}, Origin::kProgram}), kDifferent);
  EXPECT_EQ(MatchErrors(key, {"Sub", "", {"KeyError"}, Origin::kWrapped}), kWrapped);
  EXPECT_EQ(MatchErrors(key, {"Sub", "", {"RuntimeError"}, Origin::kWrapped}), kReplaced);
  for (const Origin origin : {Origin::kRefusal, Origin::kDeclined, Origin::kSetup}) {
    EXPECT_EQ(MatchErrors({}, {"Failed", "", {}, origin}), kNotCompared) << NameOf(origin);
  }
}

TEST(Errors, TitleNamesTheTypesButNotTheMessage) {
  const Raised key{"KeyError", "0x7f00"};
  EXPECT_EQ(DescribeErrors({EventKind::kCall}, {}, key).title,
            "call raises KeyError only when compiled");
  EXPECT_EQ(DescribeErrors({EventKind::kEnd}, key, {}).title, "script loses eager's KeyError");
}

TEST(Overwrites, FiresOnlyWhenOneResultFaresDifferently) {
  const EarlierResult kept{0, "result", false};
  const EarlierResult changed{0, "result", true};
  EXPECT_EQ(TitleOf(FindOverwrite({kept}, {changed})),
            "an earlier result is overwritten by a later call");
  EXPECT_EQ(TitleOf(FindOverwrite({changed}, {kept})),
            "an earlier result misses a later call's write");
  EXPECT_FALSE(FindOverwrite({changed}, {changed}));
  EXPECT_FALSE(FindOverwrite({kept}, {{1, "result", true}, {0, "result[0]", true}}));
}

TEST(Breaks, HappenOnlyAtMarksThatTheSameCallReached) {
  const auto judge = [](const std::vector<Frame>& frames) {
    return TitleOf(FindUnexpectedBreak("a.py", {{.event = 0, .line = 5, .frames = 2}}, frames));
  };
  const std::string unexpected = "graph break where none is expected: jump";
  const Frame marked = FrameAt(0, FrameOutcome::kBreak);
  EXPECT_EQ(judge({marked, marked, FrameAt(0, FrameOutcome::kWhole, 6),
                   FrameAt(0, FrameOutcome::kBreak, 6, "b.py")}),
            "none");
  EXPECT_EQ(judge({marked, marked, marked}), "more graph breaks than the marks reached allow");
  EXPECT_EQ(judge({FrameAt(0, FrameOutcome::kFallback, 6)}), unexpected);
  EXPECT_EQ(judge({FrameAt(1, FrameOutcome::kBreak)}), unexpected);
}

TEST(Breaks, CountsArithmeticButNotViews) {
  const OperationCount add{"aten::add_", 1};
  EXPECT_EQ(TitleOf(FindMiscountedOperation({add}, {})), "an operation is lost");
  EXPECT_EQ(TitleOf(FindMiscountedOperation({add}, {{"aten::add_", 2}})),
            "an operation runs more often than in eager");
  EXPECT_FALSE(FindMiscountedOperation({add}, {{"aten::view", 3}, add}));
}

TEST(Breaks, ColdRunsMustAgreeInCounts) {
  EXPECT_TRUE(
      FindUnsteadyCapture({FrameAt(0, FrameOutcome::kWhole)}, {FrameAt(0, FrameOutcome::kBreak)}));
  EXPECT_FALSE(FindUnsteadyCapture({FrameAt(0, FrameOutcome::kBreak)},
                                   {FrameAt(0, FrameOutcome::kBreak, 5, "copy.py")}));
}

TEST(Guards, AnIdenticalCallMustNotRecompile) {
  const auto fires = [](const char* guard, int repeat_of, bool outermost) {
    return FindNeedlessRecompile({{.outermost = outermost,
                                   .recompile = true,
                                   .failed_guards = {guard},
                                   .repeat_of = repeat_of}})
        .has_value();
  };
  EXPECT_TRUE(fires("n == 1", 0, true));
  EXPECT_FALSE(fires("n == 1", -1, true));
  EXPECT_FALSE(fires("n == 1", 0, false));
  EXPECT_FALSE(fires("GLOBAL_STATE changed", 0, true));
}

TEST(Guards, AreBlamedOnlyWhereOlderCodeCouldRun) {
  const Frame first = FrameAt(0, FrameOutcome::kWhole);
  EXPECT_TRUE(MayHaveReusedCode({first}, 1));
  EXPECT_TRUE(MayHaveReusedCode({first, FrameAt(1, FrameOutcome::kBreak)}, 1));
  EXPECT_FALSE(MayHaveReusedCode({first, FrameAt(1, FrameOutcome::kWhole)}, 1));
  EXPECT_FALSE(MayHaveReusedCode({FrameAt(0, FrameOutcome::kBreak)}, 0));
}

TEST(Guards, StaleCodeListsEarlierGuardsOnWhatChanged) {
  const Frame earlier{.guards = {"L['cfg'] is a Config", "L['cfg2'] is None"}};
  const Frame later{.event = 1, .guards = {"L['cfg'].k == 2"}};
  const Evidence stale =
      AsStaleCode({.event = 1, .changes = {"cfg.k: 1 -> 2"}}, {earlier, earlier, later});
  EXPECT_EQ(stale.oracle, "guards");
  EXPECT_EQ(stale.guards, std::vector<std::string>{"L['cfg'] is a Config"});
}

TEST(Ratchet, WorseFailsAndBetterIsNoted) {
  const Profile good{.name = "f", .graphs = 1};
  const auto expect = [&](const std::string& title, const Profile& bad) {
    SCOPED_TRACE(title);
    const Movement down = CompareProfiles({good}, {bad}, {});
    ASSERT_EQ(down.worse.size(), 1U);
    EXPECT_EQ(down.worse[0].title, "worse than the baseline: " + title);
    const Movement up = CompareProfiles({bad}, {good}, {});
    EXPECT_TRUE(up.worse.empty());
    ASSERT_FALSE(up.notes.empty());
    EXPECT_TRUE(up.notes[0].starts_with("f is better than its baseline"));
  };
  expect("more graph breaks", {.name = "f", .graphs = 2, .breaks = {"b"}, .captured_percent = 80});
  expect("more fallbacks to eager", {.name = "f", .fallbacks = {"b"}, .captured_percent = 0});
  expect("more recompiles", {.name = "f", .graphs = 2, .recompiles = {"r"}});
  expect("the recompile limit is hit", {.name = "f", .graphs = 1, .hits_recompile_limit = true});
  expect("fewer operations are captured", {.name = "f", .graphs = 1, .captured_percent = 98});
  expect("more graphs", {.name = "f", .graphs = 2});
  EXPECT_TRUE(CompareProfiles({good}, {{.name = "f", .graphs = 1, .captured_percent = 99}}, {})
                  .worse.empty());
}

TEST(Ratchet, MovedLinesChangeNothing) {
  const auto profile = [](int line) {
    return Profiles({FrameAt(0, FrameOutcome::kBreak, line)}, {{"f", 1, 8}}, {{"f", 1, 2}});
  };
  const Profile expected{
      .name = "f", .graphs = 1, .breaks = {"f: `if x:`: jump"}, .captured_percent = 75};
  EXPECT_EQ(profile(5), std::vector{expected});
  const Movement movement = CompareProfiles(profile(5), profile(50), {});
  EXPECT_TRUE(movement.worse.empty() && movement.notes.empty());
}

TEST(Ratchet, ANewFunctionMustNotBreak) {
  const auto worse = [](const std::vector<Frame>& frames) {
    return CompareProfiles({}, Profiles(frames, {}, {}), frames).worse;
  };
  EXPECT_TRUE(worse({FrameAt(0, FrameOutcome::kWhole)}).empty());
  EXPECT_EQ(worse({FrameAt(0, FrameOutcome::kBreak, 7)}).at(0).site.line, 7);
}

}  // namespace
}  // namespace branchsmith::oracles
