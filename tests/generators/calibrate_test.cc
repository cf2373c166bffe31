#include "generators/build/calibrate.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "generators/strings.h"
#include "tests/generators/programs.h"

namespace branchsmith::generators {
namespace {

Calibration CalibrateWith(Program& program, const Probe& probe) {
  Rng rng(0, 0);
  return Calibrate(program, probe, rng, {});
}

// Call k gives the first condition the value `of(k)`.
Probe Sampling(double (*of)(int call)) {
  return [of](const std::string& source) {
    ProbeResult result;
    const int calls =
        Has(source, "__sample__") ? static_cast<int>(Occurrences(source, "= step(")) : 0;
    for (int call = 0; call < calls; ++call) result.samples.push_back({0, call, of(call)});
    return result;
  };
}

int LineOf(const std::string& source, const std::string& text) {
  return 1 + static_cast<int>(Occurrences(source.substr(0, source.rfind(text)), "\n"));
}

TEST(Calibrate, AddsCallsUntilAThresholdFitsBetweenTheirValues) {
  Program program = WithStatements({IfSum({})});
  EXPECT_TRUE(CalibrateWith(program, Sampling([](int call) { return 10.0 + 4 * call; })).succeeded);
  ASSERT_EQ(program.calls.size(), 3U);
  EXPECT_EQ(program.statements.at(0).conditions[0].threshold, 12);
}

TEST(Calibrate, FoldsABranchOnValuesThatDifferOnlyByRounding) {
  Program program = WithStatements({IfSum({Plain("@0 = -$0")})});
  EXPECT_TRUE(CalibrateWith(program, Sampling([](int call) { return 1 + 1e-7 * call; })).succeeded);
  EXPECT_EQ(program.statements, Block{Plain("@0 = -$0")});
}

TEST(Calibrate, TakesOutTheStatementOrTheChangeThatFails) {
  Program program = WithStatements({Plain("@0 = $0.bad()"), Plain("@0 = $0.picky()")});
  program.calls.push_back({.construct = "new_dtype", .changes = {"@0 = $0.half()"}});
  const Calibration calibration = CalibrateWith(program, [](const std::string& source) {
    if (Has(source, "bad")) return ProbeResult{"one", {LineOf(source, "bad")}};
    if (!Has(source, "half")) return ProbeResult{};
    return ProbeResult{"two", {LineOf(source, "= step("), LineOf(source, "picky")}};
  });
  EXPECT_TRUE(calibration.succeeded);
  EXPECT_EQ(calibration.repairs, (std::vector<std::string>{": one", "new_dtype: two"}));
  EXPECT_EQ(program.statements, Block{Plain("@0 = $0.picky()")});
  EXPECT_EQ(program.calls.size(), 1U);
}

TEST(Calibrate, GivesUpOnAFailureWithNoPlace) {
  Program program = WithStatements({});
  EXPECT_FALSE(CalibrateWith(program, [](auto&) { return ProbeResult{"crashed"}; }).succeeded);
}

}  // namespace
}  // namespace branchsmith::generators
