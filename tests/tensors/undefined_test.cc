#include "oracles/tensors/undefined.h"

#include <algorithm>
#include <cmath>

#include "tests/tensors/tensors.h"

namespace branchsmith::oracles::tests {
namespace {

// Of an operator that writes to its first input. Empty if all elements are defined.
Numbers MaskOfWrite(OperatorCall call) {
  call.written = {call.inputs.front()};
  return NumbersOf(UndefinedElements(call, call.written).front());
}

Numbers MaskOfCast(const Numbers& values, at::ScalarType dtype) {
  const at::Tensor source = Of(values, at::kDouble);
  const at::Tensor result = Iota(source.numel(), dtype);
  return NumbersOf(UndefinedElements({.name = "_to_copy", .inputs = {source}}, {result}).front());
}

// Marks each of `wanted` that is in `among` more than once. Empty if none is.
Numbers Repeated(const Numbers& wanted, const Numbers& among) {
  Numbers mask;
  for (const double value : wanted) mask.push_back(std::ranges::count(among, value) > 1 ? 1 : 0);
  return std::ranges::count(mask, 1) == 0 ? Numbers() : mask;
}

TEST(Undefined, CoversUninitialisedMemory) {
  EXPECT_EQ(NumbersOf(UndefinedElements({.name = "empty"}, {Iota(2)})[0]), Numbers({1, 1}));
  EXPECT_EQ(NumbersOf(UndefinedElements({.name = "new_empty", .inputs = {Iota(1)}}, {Iota(2)})[0]),
            Numbers({1, 1}));
  EXPECT_FALSE(UndefinedElements({.name = "zeros"}, {Iota(2)})[0].defined());
}

RC_GTEST_PROP(Undefined, CoversExactlyTheElementsThatAreWrittenTwice, ()) {
  const Numbers index = DrawIntegers(Draw(1, 6), 0, 6);
  OperatorCall call = {
      .name = *rc::gen::element<const char*>("index_put_", "scatter_", "index_copy_", "put_"),
      .inputs = {Iota(6), Of(index, at::kLong), Of(index)},
      .dim = 0};
  RC_ASSERT(MaskOfWrite(call) == Repeated(NumbersOf(Iota(6)), index));
  call.combines = true;
  RC_ASSERT(MaskOfWrite(call).empty());
}

RC_GTEST_PROP(Undefined, CoversExactlyTheElementsThatShareMemory, ()) {
  // Each element holds its own address.
  const at::Tensor target =
      Iota(32).as_strided({Draw(1, 4), Draw(1, 4)}, {Draw(0, 5), Draw(0, 5)}, Draw(0, 4));
  RC_ASSERT(MaskOfWrite({.name = "add_", .inputs = {target}}) ==
            Repeated(NumbersOf(target), NumbersOf(target)));
  RC_ASSERT(MaskOfWrite({.name = "fill_", .inputs = {target}}).empty());
}

RC_GTEST_PROP(Undefined, CoversAWriteThatOverlapsItsInputInPart, ()) {
  const at::Tensor flat = Iota(8);
  const int to = Draw(0, 6);
  const int from = Draw(0, 6);
  const bool overlaps = to != from && std::abs(to - from) < 3;
  RC_ASSERT(
      MaskOfWrite({.name = "add_", .inputs = {flat.narrow(0, to, 3), flat.narrow(0, from, 3)}}) ==
      Numbers(overlaps ? 3 : 0, 1));
}

RC_GTEST_PROP(Undefined, CoversExactlyTheIndicesOfTies, ()) {
  const Numbers numbers = DrawIntegers(Draw(1, 7), 0, 6);
  OperatorCall call = {.name = "sort", .inputs = {Of(numbers)}};
  const auto [values, indices] = call.inputs[0].sort();
  const std::vector<at::Tensor> masks = UndefinedElements(call, {values, indices});
  RC_ASSERT(!masks[0].defined());
  RC_ASSERT(NumbersOf(masks[1]) == Repeated(NumbersOf(values), numbers));
  call.stable = true;
  RC_ASSERT(!UndefinedElements(call, {values, indices})[1].defined());
}

TEST(Undefined, FindsTiesAlongTheDimensionThatIsReduced) {
  const OperatorCall call = {
      .name = "kthvalue", .inputs = {Of({1, 1, 1, 2}).view({2, 2})}, .dim = 0};
  const auto [values, indices] = call.inputs[0].kthvalue(1, 0);
  EXPECT_EQ(NumbersOf(UndefinedElements(call, {values, indices})[1]), Numbers({1, 0}));
}

TEST(Undefined, CoversTheFloatsThatAnIntegerCannotHold) {
  EXPECT_EQ(MaskOfCast({-129, -128.9, 127.9, 128, kNan, kInf}, at::kChar),
            Numbers({1, 0, 0, 1, 1, 1}));
  EXPECT_EQ(MaskOfCast({-1, -0.9, 255.9, 256}, at::kByte), Numbers({1, 0, 0, 1}));
  EXPECT_EQ(MaskOfCast({kNan, 1e30}, at::kBool), Numbers());
  EXPECT_EQ(MaskOfCast({kNan, 1e30}, at::kHalf), Numbers());
}

RC_GTEST_PROP(Scramble, ChangesTheMaskedElementsInAtLeastOneVariant, ()) {
  const at::Tensor before =
      Of(DrawIntegers(8, 0, 2), *rc::gen::element(at::kDouble, at::kLong, at::kBool));
  const at::Tensor mask = Of(DrawIntegers(8, 0, 2), at::kBool);
  const at::Tensor first = before.clone();
  const at::Tensor second = before.clone();
  Scramble({.name = "empty"}, first, mask, 0);
  Scramble({.name = "empty"}, second, mask, 1);
  RC_ASSERT(NumbersOf(first.ne(before).logical_or(second.ne(before))) == NumbersOf(mask));
}

RC_GTEST_PROP(Scramble, MovesATiedIndexToEitherEndOfItsTie, ()) {
  const at::Tensor input = Of(DrawIntegers(6, 0, 4));
  const OperatorCall call = {.name = "topk", .inputs = {input}};
  const auto [values, indices] = input.topk(3);
  for (const int variant : {0, 1}) {
    const at::Tensor moved = indices.clone();
    Scramble(call, moved, Of({1, 1, 1}, at::kBool), variant);
    for (int i = 0; i < 3; ++i) {
      const Numbers tie = NumbersOf(input.eq(values[i]).nonzero());
      RC_ASSERT(NumbersOf(moved)[i] == (variant == 0 ? tie.front() : tie.back()));
    }
  }
}

}  // namespace
}  // namespace branchsmith::oracles::tests
