#include "oracles/trace/expiry.h"

#include <gtest/gtest.h>

#include <vector>

namespace branchsmith::oracles {
namespace {

// A result on the storage `result`, beside a tensor on `kept` that the script holds.
Snapshot ResultBeside(int result, int kept) {
  return {.root_count = 2,
          .nodes = {{.kind = Kind::kTensor, .link = 0, .label = "result"},
                    {.kind = Kind::kTensor, .region = Region::kState, .link = 1, .label = "kept"}},
          .tensors = {{.serial = result}, {.serial = kept}}};
}

Expiry AfterFirstCall() {
  const Snapshot eager = ResultBeside(1, 0);
  const Snapshot compiled = ResultBeside(11, 10);
  Expiry expiry;
  expiry.Pair(eager, compiled, Compare(eager, compiled, true), 1);
  return expiry;
}

TEST(Expiry, HidesOnlyWhatHasExpired) {
  Expiry expiry = AfterFirstCall();
  Snapshot eager = ResultBeside(2, 1);
  EXPECT_FALSE(expiry.Expire(std::vector{-1, 12}));
  EXPECT_FALSE(expiry.Hide(eager));
  EXPECT_TRUE(expiry.Expire(std::vector{11}));
  EXPECT_TRUE(expiry.Hide(eager));
  EXPECT_EQ(eager.nodes[0].kind, Kind::kTensor);
  EXPECT_EQ(eager.nodes[1].kind, Kind::kSkipped);
}

TEST(Expiry, TellsAnOldResultFromTheNewOneInTheSameMemory) {
  Expiry expiry = AfterFirstCall();
  const Snapshot eager = ResultBeside(2, 0);
  const Snapshot compiled = ResultBeside(11, 10);
  const Comparison comparison = Compare(eager, compiled, true);
  EXPECT_EQ(expiry.HandedOutAgain(eager, compiled, comparison), std::vector{11});
  expiry.Expire(std::vector{11});
  expiry.Pair(eager, compiled, comparison, 2);
  EXPECT_EQ(expiry.FindRead(std::vector{0, 2}), "");
  EXPECT_EQ(expiry.FindRead(std::vector{0, 1}), "result of call 1");
}

}  // namespace
}  // namespace branchsmith::oracles
