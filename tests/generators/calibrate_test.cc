#include "generators/calibrate.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "generators/check.h"
#include "generators/control_flow.h"
#include "generators/printer.h"
#include "tests/generators/programs.h"

namespace branchsmith::generators {
namespace {

// What a condition measures, given the call and how many conditions it has met so far.
using Measure = std::function<double(const BeginIf&, const Call&, int earlier)>;

double OfFirstArgument(const BeginIf& branch, const Call& call, int /*earlier*/) {
  const Data& x = call.arguments[0];
  return branch.summary->key == "max" ? std::ranges::max(x) : std::reduce(x.begin(), x.end());
}

// One of `distinct` values. As in a real loop, a later trip depends on the path taken so far.
Measure Scrambled(int distinct) {
  return [distinct](const BeginIf& branch, const Call& call, int earlier) {
    Rng rng(static_cast<std::int64_t>(2 * OfFirstArgument(branch, call, earlier)), earlier);
    return rng.Within({0, distinct - 1}) / 2.0 - 3;
  };
}

// Follows a program's control flow as Python would, but computes no tensor.
class FakeRun {
 public:
  FakeRun(const Program& program, const Measure& measure) : program_(program), measure_(measure) {
    for (; call_ < std::ssize(program.calls); ++call_) {
      earlier_ = 0;
      RunFunction(0);
    }
  }

  [[nodiscard]] const std::vector<BranchSample>& samples() const { return samples_; }

  [[nodiscard]] bool TakesEveryBranchBothWays() const {
    std::set<std::pair<int, bool>> sides;
    for (const BranchSample& sample : samples_) sides.emplace(sample.line, sample.taken);
    return sides.size() == 2 * script_.branch_on_line.size();
  }

  [[nodiscard]] bool met_a_threshold() const { return met_a_threshold_; }

 private:
  void RunFunction(std::size_t index) { Run(index, {0, program_.functions[index].code.size()}); }

  // False once the function has returned.
  bool Run(std::size_t function, Span span) {
    const Code& code = program_.functions[function].code;
    for (std::size_t i = span.begin; i < span.end; ++i) {
      if (code[i].Is<Return>()) return false;
      if (const auto* invoke = code[i].As<Invoke>()) {
        RunFunction(invoke->function);
      } else if (const auto* loop = code[i].As<BeginFor>()) {
        const Span body = BlockOf(code, i);
        for (int trip = 0; trip < loop->trips; ++trip) {
          if (!Run(function, body)) return false;
        }
        i = body.end;
      } else if (const auto* branch = code[i].As<BeginIf>()) {
        const Arms arms = ArmsOf(code, i);
        if (!Run(function, Takes(*branch, {function, i}) ? arms.taken : arms.otherwise)) {
          return false;
        }
        i = arms.otherwise.end;
      }
    }
    return true;
  }

  bool Takes(const BeginIf& branch, Site site) {
    const double value = measure_(branch, program_.calls[call_], earlier_++);
    const double limit = branch.threshold;
    const bool outcomes[] = {(value > limit), (value < limit), value >= limit, value <= limit};
    const bool taken = outcomes[static_cast<int>(branch.comparison)];
    met_a_threshold_ |= value == limit;
    for (const auto& [line, each] : script_.branch_on_line) {
      if (each == site) samples_.push_back({line, call_, value, taken});
    }
    return taken;
  }

  const Program& program_;
  const Measure& measure_;
  Script script_ = Print(program_, "eager");
  std::vector<BranchSample> samples_;
  int call_ = 0;
  int earlier_ = 0;
  bool met_a_threshold_ = false;
};

// Returns the script of the last probe.
std::string CalibrateWith(Program& program, const Measure& measure) {
  std::string last_probed;
  const Probe probe = [&](const std::string& source) {
    last_probed = source;
    return ProbeResult{"", FakeRun(program, measure).samples()};
  };
  Rng rng(0, 0);
  EXPECT_EQ(Calibrate(program, probe, rng, Policy{}), "");
  return last_probed;
}

Program OneBranch(std::string_view summary, const std::vector<Data>& arguments) {
  return ProgramOf({If(kX, summary), Negate(kX), {End{}}, Returns(kX)}, arguments);
}

const BeginIf& FirstBranch(const Program& program) {
  return std::get<BeginIf>(program.functions[0].code[0].operation);
}

RC_GTEST_PROP(Calibrate, LeavesOnlyBranchesThatGoBothWays, (std::uint64_t seed)) {
  const Measure measure = Scrambled(*rc::gen::element(2, 5, 1000));
  Rng rng(seed, 0);
  std::optional<Program> program = Draft(rng, Policy{});
  RC_PRE(program.has_value());

  const std::string last_probed = CalibrateWith(*program, measure);

  const FakeRun run(*program, measure);
  RC_ASSERT(run.TakesEveryBranchBothWays());
  RC_ASSERT(!run.met_a_threshold());
  RC_ASSERT(last_probed == Print(*program, "eager").source);
  RC_ASSERT(FirstViolation(*program).empty());
  RC_ASSERT(std::ssize(program->calls) <= Policy{}.max_calibrated_calls);
}

TEST(Calibrate, KeepsNearlyEveryBranchWhoseValuesVary) {
  std::size_t drafted = 0;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < 300; ++i) {
    Program program = Drafts()[i];
    drafted += Branches(program).size();
    CalibrateWith(program, Scrambled(1000));
    kept += Branches(program).size();
  }
  EXPECT_GT(kept, drafted * 9 / 10);
}

TEST(Calibrate, PutsAShortThresholdBetweenTheValues) {
  Program program = OneBranch("sum", {{2, 3}, {2, 4}});
  CalibrateWith(program, OfFirstArgument);
  EXPECT_EQ(FirstBranch(program).threshold, 5.5);
  EXPECT_EQ(program.calls.size(), 2U);
}

// Settling one branch of a loop can change the values that an earlier one sees.
TEST(Calibrate, MovesAThresholdThatNoLongerSplitsTheValues) {
  for (const double stale : {4.0, 5.0, 7.0}) {
    Program program = OneBranch("sum", {{2, 3}, {2, 4}});
    program.functions[0].code[0].operation =
        BeginIf{&OperatorByKey("sum"), Comparison::kGreater, stale, /*calibrated=*/true};
    CalibrateWith(program, OfFirstArgument);
    EXPECT_EQ(FirstBranch(program).threshold, 5.5) << stale;
  }
}

TEST(Calibrate, TestsTheSumWhereTheMaximumNeverChanges) {
  Program program = OneBranch("max", {{1, 8}, {5, 8}});
  CalibrateWith(program, OfFirstArgument);
  EXPECT_EQ(FirstBranch(program).summary->key, "sum");
  EXPECT_EQ(program.calls.size(), 2U);
}

TEST(Calibrate, AddsACallWithoutSeparatingRepeats) {
  Program program = OneBranch("sum", {{1, 2}, {1, 2}});
  CalibrateWith(program, OfFirstArgument);
  EXPECT_EQ(Branches(program).size(), 1U);
  ASSERT_GT(program.calls.size(), 2U);
  EXPECT_EQ(program.calls[0], program.calls[1]);
}

TEST(Calibrate, FoldsABranchWhoseValueNeverChanges) {
  Program program = OneBranch("sum", {{1, 2}, {3, 4}});
  CalibrateWith(program, Scrambled(1));
  EXPECT_TRUE(Branches(program).empty());
}

TEST(Calibrate, ReturnsTheProbesError) {
  Program program = OneBranch("sum", {{1, 2}});
  Rng rng(0, 0);
  const Probe probe = [](const std::string&) { return ProbeResult{"NameError"}; };
  EXPECT_EQ(Calibrate(program, probe, rng, Policy{}), "NameError");
}

}  // namespace
}  // namespace branchsmith::generators
