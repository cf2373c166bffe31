// Each shipped neutraliser mends its own bug's script, and no other cause's.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

#include "harness/triage/cause/neutralising.h"
#include "tests/with_python/worker.h"

namespace branchsmith::triage {
namespace {

const KnownList& Shipped() {
  static const KnownList known(PackageFolder() / "corpus", "");
  return known;
}

const KnownBug& CauseOf(const KnownBug& bug) {
  return *Shipped().Named(bug.same_cause_as.empty() ? bug.name : bug.same_cause_as);
}

std::vector<std::string> MendedBugs() {
  std::vector<std::string> names;
  // All of them take minutes, and are for the slow tier.
  const int stride = std::getenv("BRANCHSMITH_SLOW_TESTS") != nullptr ? 1 : 8;
  for (int index = 0; const KnownBug& bug : Shipped().bugs()) {
    // One without a script is tested on tests/end_to_end/other_forms.
    if (bug.script.empty() || CauseOf(bug).neutraliser.empty()) continue;
    if (index++ % stride == 0) names.push_back(bug.name);
  }
  return names;
}

std::string Described(const Trial& trial) {
  if (trial.judgement.findings.empty()) return trial.Summary().why;
  const oracles::Evidence& found = trial.judgement.findings.front();
  return found.title + "\n" + found.path + "\n" + found.eager + "\n" + found.compiled + "\n" +
         found.traceback;
}

class Neutraliser : public testing::TestWithParam<std::string> {};

TEST_P(Neutraliser, MendsItsOwnScriptAndNoOtherDoes) {
  const KnownBug& bug = *Shipped().Named(GetParam());
  pool::Worker& worker = SharedWorker();
  const std::string torch = worker.facts().at("torch");
  if (!AreNeutralisersTestedOn(torch) || !Shipped().IsExpected(bug, torch)) GTEST_SKIP();
  const protocol::Pipeline tested = protocol::Pipeline::Parse(bug.backend);
  const protocol::LoadBackendRequest load{tested.UnderContract()};
  if (bug.NeedsBackendFlag() && !worker.Run(load).IsDone()) GTEST_SKIP() << "needs " << bug.backend;
  worker.Prepare(tested);
  if (!bug.CanShowOn(worker.facts())) GTEST_SKIP();
  Bugs others = NeutralisableBugs(Shipped(), tested, Stage::kUnlocated, worker);
  if (std::erase(others, &CauseOf(bug)) == 0) {
    const protocol::FitPatchesRequest fit{{PatchesOf(others), CauseOf(bug).neutraliser}};
    FAIL() << "it does not fit: " << worker.Run(fit).misfits.at(1);
  }

  Trials trials(worker);
  const Trial stock{.settings = SettingsForScriptOf(bug)};
  const Trial mended = RunPatched(trials, stock, CauseOf(bug).neutraliser);
  EXPECT_TRUE(mended.Agrees()) << Described(mended);
  const Trial unmended = RunPatched(trials, stock, PatchesOf(others));
  ASSERT_FALSE(unmended.judgement.findings.empty())
      << "it agrees by itself, or another bug's neutraliser hides it: " << Described(unmended);
  const bool is_loud =
      SeverityOf({.evidence = unmended.judgement.findings.front()}) == Severity::kLoud;
  EXPECT_TRUE(!is_loud || bug.severity == "loud")
      << "another bug's neutraliser breaks it: " << Described(unmended);
}

INSTANTIATE_TEST_SUITE_P(Corpus, Neutraliser, testing::ValuesIn(MendedBugs()),
                         [](const auto& info) { return info.param; });

TEST(Neutralisers, FourInFiveOfTheLiveBugsHaveOneAndTheRestSayWhyNot) {
  int live = 0;
  int mended = 0;
  for (const KnownBug& bug : Shipped().bugs()) {
    if (!Shipped().IsExpected(bug, "2.14")) continue;
    ++live;
    mended += int{!CauseOf(bug).neutraliser.empty()};
    EXPECT_NE(CauseOf(bug).neutraliser.empty(), bug.no_neutraliser.empty()) << bug.name;
  }
  EXPECT_GE(5 * mended, 4 * live);
}

}  // namespace
}  // namespace branchsmith::triage
