#include "harness/campaign/programs.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>

namespace branchsmith::campaign {
namespace {

TEST(Programs, RunEagerlyAndTakeEveryBranchBothWays) {
  const char* const python = std::getenv("BRANCHSMITH_PYTHON");
  const Scratch scratch;
  pool::Worker worker(python != nullptr ? python : "python3", "", scratch.path() / "worker",
                      [](const std::string&) {});
  int branches = 0;
  EXPECT_TRUE(rc::check([&] {
    // At full size, or the first cases would all be near program 0 of seed 0.
    const auto number = rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>());
    const std::uint64_t seed = *number;
    const std::uint64_t index = *number;
    const generators::Generated generated = GenerateOn(worker, seed, index, "eager");
    RC_LOG(generated.source);
    RC_ASSERT(std::ranges::count(generated.discarded, "fails eagerly") == 0);

    const fs::path script = scratch.path() / FileNameOf(seed, index);
    WriteFile(script, generated.source);
    const pool::Reply reply = worker.Run({.role = "probe", .script = script});
    RC_LOG(reply.how + reply.raised.message);
    RC_ASSERT(reply.status == "done");
    RC_ASSERT(reply.raised.type.empty());
    std::map<int, std::set<bool>> ways;
    for (const pool::Sample& sample : reply.samples) ways[sample.line].insert(sample.taken);
    RC_ASSERT(std::ssize(ways) == generated.branches);
    for (const auto& line : ways) RC_ASSERT(line.second.size() == 2U);
    branches += generated.branches;
  }));
  EXPECT_GT(branches, 0);
}

}  // namespace
}  // namespace branchsmith::campaign
