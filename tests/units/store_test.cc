#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <sys/resource.h>

#include <csignal>

#include "harness/error.h"
#include "harness/fuzz/journal.h"
#include "harness/store/upgrade.h"

namespace branchsmith::store {
namespace {

using Rows = std::vector<Row>;

// From so few keys, revisions and values that they collide.
Rows AnyRows() {
  Rows rows(*rc::gen::inRange(0, 6));
  for (Row& row : rows) {
    row = {*rc::gen::element("run", "finding"), *rc::gen::element("a", "b"),
           *rc::gen::element(1, 2), *rc::gen::element("1", "10", "2", "\"é\"", "\"z\"")};
  }
  return rows;
}

Rows Merged(const std::vector<Rows>& shards) {
  const Scratch scratch;
  for (const Rows& rows : shards) AddRows(scratch.path() / "all", rows);
  return ReadRows(scratch.path() / "all");
}

TEST(Merging, IsCommutativeAssociativeAndIdempotent) {
  EXPECT_TRUE(rc::check([] {
    const Rows a = AnyRows();
    const Rows b = AnyRows();
    const Rows c = AnyRows();
    const Rows all = Merged({a, b, c});
    RC_ASSERT(Merged({c, b, a}) == all);
    RC_ASSERT(Merged({a, Merged({b, c})}) == all);
    RC_ASSERT(Merged({all, b, all}) == all);
    // Files that lie side by side are read as if they had been merged.
    const Scratch folder;
    AddRows(ShardFile(folder.path(), "1"), Merged({c, a}));
    AddRows(ShardFile(folder.path(), "2"), b);
    RC_ASSERT(ReadCampaign(folder.path()) == all);
  }));
}

TEST(Shard, WriteThatFindsNoRoomChangesNothing) {
  const Scratch scratch;
  const fs::path file = scratch.path() / "shard";
  const Rows before = {{"finding", "a", 1, "{}"}};
  AddRows(file, before);
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  const rlimit tight{fs::file_size(file) + 4096, limit.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  std::string failure;
  try {
    AddRows(file, {{"finding", "a", 2, "[]"}, {"finding", "b", 1, std::string(100'000, '1')}});
  } catch (const WriteError& error) {
    failure = error.what();
  }
  setrlimit(RLIMIT_FSIZE, &limit);
  EXPECT_TRUE(failure.ends_with("shard: File too large")) << failure;
  EXPECT_EQ(ReadRows(file), before);
}

TEST(History, FindingCannotNameAFileOutsideItsFolder) {
  const Scratch out;
  AddRows(ShardFile(out.path(), "1"),
          {RowOf(Entry{.finding = {.id = "ab"}, .files = {{"../x", ""}}})});
  EXPECT_THROW(History{out.path()}, Error);
}

TEST(Shards, ShareTheProgramsOutWhetherTheyCountFromZeroOrOne) {
  for (const auto& names : {std::vector{"0/3", "1/3", "2/3"}, {"1/3", "2/3", "3/3"}}) {
    std::multiset<std::uint64_t> indices;
    for (const char* name : names) {
      const Scratch out;
      const fuzz::Shard shard = fuzz::Shard::Parse(name);
      fuzz::Journal journal({.out = out.path(), .shard = shard});
      for (std::uint64_t i = 0; i < shard.ShareOf(5); ++i) indices.insert(journal.NextIndex());
    }
    EXPECT_EQ(indices, (std::multiset<std::uint64_t>{0, 1, 2, 3, 4}));
  }
  for (const char* wrong : {"4/3", "1", "1/0", "-1/2", "1/2x", "a/b"})
    EXPECT_THROW(fuzz::Shard::Parse(wrong), Error) << wrong;
}

TEST(Journal, CompletesAnInterruptedRunAndRepeatsAFinishedOne) {
  const Scratch out;
  // Runs one program, and returns its index.
  const auto run = [&](bool is_counted, bool finishes, const char* torch = "2.14.1") {
    fuzz::Journal journal(
        {.out = out.path(), .seed = 7, .runs = is_counted ? std::optional(9U) : std::nullopt});
    journal.Begin({{"torch", torch}});
    const std::uint64_t index = journal.NextIndex();
    journal.Add(Program{.index = index});
    journal.End(finishes);
    return index;
  };
  EXPECT_EQ(run(true, false), 0U);
  EXPECT_EQ(run(true, false), 1U);
  EXPECT_EQ(run(true, true), 2U);
  EXPECT_EQ(run(true, true), 0U);
  EXPECT_EQ(run(false, false), 3U);
  EXPECT_EQ(run(true, true), 0U);
  EXPECT_EQ(run(false, true, "2.8.0"), 0U);
}

TEST(Upgrade, GivesAStoredErrorAboutAnAttributeTheSymptomOfItsRepeats) {
  oracles::Evidence evidence{
      .oracle = "errors",
      .title = "call raises InternalTorchDynamoError only when compiled",
      .compiled =
          "InternalTorchDynamoError: AttributeError: 'SetVariable' object has no attribute 'x'"};
  triage::Finding stored{
      .evidence = evidence,
      .cause = {.symptom = evidence.title + "\n AttributeError: _ object has no attribute _"}};
  Upgrade(stored);
  evidence.symptom = oracles::Symptom::kRaises;
  evidence.error_types = {"InternalTorchDynamoError"};
  EXPECT_EQ(stored.cause.symptom, triage::SymptomOf(evidence));
  EXPECT_TRUE(stored.cause.symptom.ends_with("SetVariable")) << stored.cause.symptom;
}

}  // namespace
}  // namespace branchsmith::store
