#include "harness/report/bench.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "harness/bench/baseline.h"
#include "harness/bench/comparison.h"
#include "harness/bench/history.h"
#include "harness/error.h"
#include "harness/report/page.h"

namespace branchsmith::bench {
namespace {

// How much each thing costs, against a machine and a program that have not changed.
struct Costs {
  double machine = 1;
  double run = 1;
  double guards = 1;
  double aten = 1;
  double noise = 0.01;
  int breaks = 0;
  bool counts_instructions = false;
};

Measurement Simulated(const Costs& costs, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::lognormal_distribution<double> noise(0, costs.noise);
  Function function{"step", "inductor"};
  for (int round = 0; round < 6; ++round) {
    const auto add = [&](const char* metric, double cost, double eager) {
      function.Add(metric, {cost * costs.machine * noise(random), eager * costs.machine,
                            costs.machine, costs.counts_instructions ? cost * 1e9 : 0});
    };
    add("forward", (0.9 * costs.run) + (0.1 * costs.guards), 2);
    add("guard_time", 0.1 * costs.guards, 2);
    add("cold_compile", 8 + (2 * costs.aten), 0);
    add("cold_capture", 5, 0);
    add("cold_aten", 2 * costs.aten, 0);
    add("cold_backend", 3, 0);
  }
  function.Add({"breaks", costs.breaks, costs.breaks});
  return {{{"processor", "one"}, {"torch", "2.14.1"}}, {{"model.py", "", {function}}}};
}

std::vector<std::string> Regressions(const Measurement& before, const Measurement& now) {
  std::vector<std::string> found;
  for (const Row& row : Compare(before, now, {}).rows) {
    if (row.outcome == Outcome::kWorse) found.push_back(row.name + " in " + row.phase);
  }
  return found;
}

using Names = std::vector<std::string>;

TEST(Bench, IntervalsHoldTheTruthNineteenTimesInTwenty) {
  std::mt19937 random(1);
  std::lognormal_distribution<double> noise(0, 0.2);
  for (const int size : {4, 6, 20}) {
    int held = 0;
    for (int trial = 0; trial < 2000; ++trial) {
      std::vector<double> values(size);
      for (double& value : values) value = 3 * noise(random);
      const Interval level = LevelOf(values);
      held += level.low < 3 && 3 < level.high ? 1 : 0;
    }
    EXPECT_NEAR(held, 1900, 50) << size;
  }
}

TEST(Bench, TimesOnAGpuAreNotScaledByTheProcessor) {
  const auto outcome = [](bool was_on_gpu, bool is_on_gpu) {
    Measurement before = Simulated({});
    // The call takes as long as before, on a processor that has become twice as fast.
    Measurement now = Simulated({.machine = 0.5, .run = 2, .guards = 2});
    before.scripts[0].functions[0].is_on_gpu = was_on_gpu;
    now.scripts[0].functions[0].is_on_gpu = is_on_gpu;
    return Compare(before, now, {.by_yardstick = true}).rows.front().outcome;
  };
  EXPECT_EQ(outcome(false, false), Outcome::kWorse);
  EXPECT_EQ(outcome(true, true), Outcome::kSame);
  EXPECT_EQ(outcome(false, true), Outcome::kInconclusive);
}

TEST(Bench, OneOutlierChangesNothing) {
  EXPECT_LT(ChangeOf({1, 1, 1, 1, 1, 1}, {1, 1, 1, 1, 1, 50}).high, 1.03);
}

TEST(Bench, SlowerMachineIsNoRegression) {
  const Comparison comparison = Compare(Simulated({}), Simulated({.machine = 2}, 2), {});
  EXPECT_EQ(comparison.CountOf(Outcome::kSame), std::ssize(comparison.rows));
}

TEST(Bench, EachSlowdownIsBlamedOnItsPhase) {
  const Measurement before = Simulated({});
  EXPECT_EQ(Regressions(before, Simulated({.run = 1.25}, 2)), Names{"forward in run"});
  EXPECT_EQ(Regressions(before, Simulated({.guards = 3}, 2)), Names{"forward in guards"});
  EXPECT_EQ(Regressions(before, Simulated({.aten = 2}, 2)), Names{"cold_compile in aten"});
  EXPECT_EQ(Regressions(before, Simulated({.breaks = 1}, 2)), Names{"breaks in capture"});
  EXPECT_EQ(Regressions(Simulated({.run = 2, .breaks = 1}), before), Names{});
}

TEST(Bench, ChangeIsThatOfTheRatiosShown) {
  const Row row =
      Compare(Simulated({.noise = 0.2}), Simulated({.run = 2, .noise = 0.2}, 2), {}).rows.at(0);
  EXPECT_NEAR(row.now_ratio / row.before_ratio, row.change.middle, 1e-9);
}

TEST(Bench, FasterEagerIsNoRegression) {
  Measurement now = Simulated({}, 2);
  for (Sample& sample : now.scripts[0].functions[0].series[0].samples) sample.eager /= 2;
  EXPECT_EQ(Compare(Simulated({}), now, {}).rows.front().outcome, Outcome::kInconclusive);
}

TEST(Bench, ScriptIsMatchedByItsFileOnlyIfNoOtherHasThatName) {
  Measurement now = Simulated({.breaks = 1});
  now.scripts[0].name = "new/model.py";
  EXPECT_EQ(Regressions(Simulated({}), now), Names{"breaks in capture"});
  now.scripts.push_back(Simulated({}).scripts[0]);
  EXPECT_EQ(Regressions(Simulated({}), now), Names{});
}

TEST(Bench, NoiseIsInconclusiveUnlessInstructionsAreCounted) {
  const auto forward = [](bool counts) {
    const Costs costs{.noise = 0.3, .counts_instructions = counts};
    return Compare(Simulated(costs), Simulated(costs), {}).rows.front().outcome;
  };
  EXPECT_EQ(forward(false), Outcome::kInconclusive);
  EXPECT_EQ(forward(true), Outcome::kSame);
}

TEST(Bench, OnlyCountsCarryOverFromAnotherMachine) {
  for (const char* fact : {"processor", "device", "vector_isa"}) {
    Measurement before = Simulated({});
    Measurement now = Simulated({.run = 2, .breaks = 1});
    before.environment[fact] = "this";
    now.environment[fact] = "that";
    EXPECT_EQ(Regressions(before, now), Names{"breaks in capture"});
    EXPECT_NE(Compare(before, now, {}).notes.at(0).find("was this and is that"), std::string::npos);
  }
}

TEST(Bench, BadBaselinesAreRefusedAndKept) {
  const Scratch scratch;
  const fs::path file = scratch.path() / "baseline.json";
  SaveBaseline(Simulated({}), file);
  const std::string whole = ReadFile(file);
  EXPECT_EQ(ToJson(LoadBaseline(file)), ToJson(Simulated({})));
  const auto complaint = [&](const std::string& text) -> std::string {
    WriteFile(file, text);
    try {
      LoadBaseline(file);
    } catch (const Error& error) {
      return error.what();
    }
    return "";
  };
  EXPECT_EQ(complaint("\xEF\xBB\xBF" + whole), "");
  for (std::size_t length = 20; length + 2 < whole.size(); length += 97)
    EXPECT_NE(complaint(whole.substr(0, length)).find("cut short"), std::string::npos);
  EXPECT_NE(complaint(R"({"bench_format": 1, "scripts": 3})").find("damaged"), std::string::npos);
  EXPECT_NO_THROW(RefuseToOverwrite(file));
  for (const auto& [text, word] : {std::pair(R"({"bench_format": 2})", "upgrade"),
                                   {R"({"benchmarks": []})", "not a baseline"},
                                   {"import torch", "not a baseline"}}) {
    EXPECT_NE(complaint(text).find(word), std::string::npos) << text;
    EXPECT_THROW(RefuseToOverwrite(file), Error);
  }
}

TEST(Bench, HistoryMarksWhereTheLevelChanged) {
  const auto cuts = [](const std::vector<double>& middles) {
    std::vector<std::vector<double>> levels;
    levels.reserve(middles.size());
    for (const double x : middles) levels.push_back({x * 0.98, x, x, x * 1.02});
    return PointsOfChange(levels, 0.1);
  };
  using Cuts = std::vector<std::size_t>;
  EXPECT_EQ(cuts({1, 1.04, 0.97, 1.03, 1}), Cuts{});
  EXPECT_EQ(cuts({1, 1.02, 0.99, 1.3, 1.32}), Cuts{3});
  EXPECT_EQ(cuts({1, 1, 1, 1.3, 1, 1, 1}), (Cuts{3, 4}));
}

TEST(Bench, ReportNamesTheCommitAndKeepsTextAsText) {
  const Scratch scratch;
  for (const auto& [commit, run] : {std::pair("aaa", 1.0), {"bbb", 1.0}, {"<b>", 1.5}}) {
    Measurement measurement = Simulated({.run = run});
    measurement.environment["commit"] = commit;
    AddToHistory(measurement, scratch.path());
  }
  EXPECT_NE(report::PageOf({}, {}, ReadHistory(scratch.path()))
                .find("<li>forward +45% at &lt;b&gt;, torch 2.14.1</li>"),
            std::string::npos);
  report::BenchResults results{Simulated({})};
  results.now.scripts[0].functions[0].name = "<lambda>|*";
  EXPECT_NE(BenchMarkdown(results).find("&#60;lambda&#62;&#124;&#42;"), std::string::npos);
}

}  // namespace
}  // namespace branchsmith::bench
