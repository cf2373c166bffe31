#include "oracles/tensors/undefined.h"

#include "oracles/tensors/draws.h"
#include "tests/tensors/operations.h"

namespace branchsmith::oracles::tests {

TEST(Undefined, AllowsAnyTiedElementAndNoOther) {
  const Operator topk{.name = "topk", .run = [](const Tensors& x) {
                        const auto [values, indices] = x[0].topk(2);
                        return Tensors{values, indices};
                      }};
  const Bounded indices = topk({Of({0, 5, 5, 0, 5})});
  EXPECT_TRUE(indices.Allows(Of({1, 2})));
  EXPECT_TRUE(indices.Allows(Of({4, 1})));
  EXPECT_FALSE(indices.Allows(Of({1, 3})));
  EXPECT_FALSE(indices.Allows(Of({4, 4})));
}

TEST(Undefined, AllowsAnyWrittenValueAndNoOther) {
  const Operator scatter{"scatter",
                         [](const Tensors& x) { return Tensors{x[0].scatter(0, x[1], x[2])}; },
                         false,
                         {"self", "index", "src"}};
  const Bounded written = scatter({Of({0, 0, 0}), Of({0, 0, 1}, at::kLong), Of({10, 20, 30})});
  EXPECT_TRUE(written.Allows(Of({10, 30, 0})));
  EXPECT_TRUE(written.Allows(Of({20, 30, 0})));
  EXPECT_FALSE(written.Allows(Of({15, 30, 0})));
  EXPECT_FALSE(written.Allows(Of({10, 20, 0})));
}

TEST(Undefined, CoversOnlyTheFloatsThatAnIntegerCannotHold) {
  const Operator cast{"_to_copy", [](const Tensors& x) { return Tensors{x[0].to(at::kChar)}; }};
  const Bounded small = cast({Of({3, 300})});
  EXPECT_TRUE(small.Allows(Of({3, 127})));
  EXPECT_FALSE(small.Allows(Of({4, 127})));
  const Operator widen{"_to_copy", [](const Tensors& x) { return Tensors{x[0].to(at::kInt)}; }};
  EXPECT_TRUE(widen({small}).Allows(Of({3, -128})));
}

TEST(Undefined, ClosesUninitialisedMemoryThatIsWrittenUnseen) {
  const at::Tensor memory = Of({0, 0});
  const Bound fresh = MarkUninitialised(memory);
  memory[0].fill_(1);
  const Bounded half(memory, WithUnseenWrites(fresh, memory));
  EXPECT_TRUE(half.Allows(Of({1, kNan})));
  EXPECT_FALSE(half.Allows(Of({2, 0})));
}

TEST(Draws, WhatIsComputedFromAMaskIsStillCompared) {
  const at::Tensor mask = Of({0, 1});
  const Bounded drawn(mask, BoundDraw({.name = "bernoulli", .results = {mask}}, 0).front());
  const Bounded result = kAdd({kMul({drawn, Of({2, 2})}), Of({0.5, 0.5})});
  EXPECT_TRUE(result.Allows(Of({2.5, 0.5})));
  EXPECT_FALSE(result.Allows(Of({1.5, -0.5})));
}

TEST(Draws, StayWithinTheirRange) {
  const at::Tensor numbers = Of({0.25});
  const Bounded drawn(numbers, BoundDraw({.name = "rand", .results = {numbers}}, 0).front());
  EXPECT_TRUE(drawn.Allows(Of({0.99})));
  EXPECT_FALSE(drawn.Allows(Of({1.5})));
}

}  // namespace branchsmith::oracles::tests
