#include "oracles/tensors/values.h"

#include <string>

#include "tests/tensors/tensors.h"

namespace branchsmith::oracles::tests {
namespace {

TEST(Values, AutogradNoticesNothingWhileUnobserved) {
  const at::Tensor leaf = Of({1, 2}).requires_grad_();
  const auto version = leaf._version();
  {
    const Unobserved unobserved;
    EXPECT_FALSE(leaf.mul(2).requires_grad());
    Overwrite(leaf, Of({3, 4}));
    EXPECT_EQ(NumbersOf(leaf), Numbers({3, 4}));
  }
  EXPECT_EQ(leaf._version(), version);
  EXPECT_TRUE(leaf.mul(2).requires_grad());
}

TEST(Values, PlainTensorsAreStridedAndReadable) {
  EXPECT_TRUE(IsPlain(Iota(0)));
  EXPECT_TRUE(IsPlain(Iota(2).to(at::kMeta)));
  EXPECT_FALSE(IsPlain(Iota(2).to_sparse()));
  const at::Tensor freed = Iota(2);
  freed.storage().set_data_ptr_noswap(at::DataPtr(nullptr, at::kCPU));
  EXPECT_FALSE(IsPlain(freed));
}

TEST(Values, TensorThatTorchRefusesToReadIsInvalidated) {
  const at::Tensor tensor = Iota(2);
  EXPECT_FALSE(IsInvalidated(tensor));
  tensor.storage().unsafeGetStorageImpl()->release_data_and_set_meta_custom_data_ptr_error_msg_(
      "overwritten by a later run");
  EXPECT_TRUE(IsInvalidated(tensor));
  EXPECT_FALSE(IsPlain(tensor));
}

RC_GTEST_PROP(Values, InfoIsEnoughToMakeTheViewAgain, ()) {
  const at::Tensor flat = Iota(64, at::kShort);
  const at::Tensor view = DrawView(flat);
  const TensorInfo info = InfoOf(view);
  RC_ASSERT(flat.as_strided(info.sizes, info.strides, info.offset).equal(view));
  RC_ASSERT(info.dtype == "int16");
  RC_ASSERT(info.item_size == 2);
  RC_ASSERT(StorageLength(view) == 64);
}

RC_GTEST_PROP(Values, PackedBytesAreInLogicalOrder, ()) {
  const at::Tensor view = DrawView(Iota(64, at::kByte));
  std::string expected;
  for (int row = 0; row < view.size(0); ++row) {
    for (int column = 0; column < view.size(1); ++column)
      expected += static_cast<char>(view[row][column].item<int>());
  }
  RC_ASSERT(std::string(BytesOf(Packed(view))) == expected);
}

TEST(Values, PackingCopiesOnlyWhatItMust) {
  const at::Tensor tensor = Of({1, 2});
  EXPECT_TRUE(Packed(tensor).is_alias_of(tensor));
  EXPECT_EQ(BytesOf(Packed(tensor._neg_view())), BytesOf(Of({-1, -2})));
}

RC_GTEST_PROP(Values, HashSeesAnyByteOfASmallTensor, ()) {
  const std::string before(Draw(1, 1 << 16), 'a');
  std::string after = before;
  RC_ASSERT(SampledHash(after) == SampledHash(before));
  after[Draw(0, static_cast<int>(after.size()))] = 'b';
  RC_ASSERT(SampledHash(after) != SampledHash(before));
}

RC_GTEST_PROP(Values, HashSeesAnyFiveHundredthOfALargeOne, ()) {
  const std::string before(1'000'000, 'a');
  std::string after = before;
  after.replace(Draw(0, 998'001), 2000, 2000, 'b');
  RC_ASSERT(SampledHash(after) != SampledHash(before));
}

TEST(Values, OverwritesAnExpandedTensor) {
  const at::Tensor row = Of({1, 2});
  Overwrite(row.expand({3, 2}), Of({5, 6, 5, 6, 5, 6}).view({3, 2}));
  EXPECT_EQ(NumbersOf(row), Numbers({5, 6}));
}

TEST(Values, ShowsNumbersAsTheirDtypeHoldsThem) {
  EXPECT_EQ(ShowFrom(Of({0.1, -0.0, kInf}), 0), "[0.1, -0, inf]");
  EXPECT_EQ(ShowFrom(Of({1 + 0x1p-52}, at::kDouble)[0], 0), "1.0000000000000002");
  EXPECT_EQ(ShowFrom(Of({0x1p60}, at::kLong).add(1), 0), "[1152921504606846977]");
  EXPECT_EQ(ShowFrom(Of({1, 0}, at::kBool), 0), "[True, False]");
  EXPECT_EQ(ShowFrom(Of({2}, at::kComplexFloat), 0), "[(2 + 0j)]");
}

TEST(Values, ShowsTheStretchWithTheElement) {
  EXPECT_EQ(ShowFrom(Iota(20), 7), "[0, 1, 2, 3, 4, 5, 6, 7, ...]");
  EXPECT_EQ(ShowFrom(Iota(20), 18), "[..., from element 18: 18, 19]");
  EXPECT_EQ(ShowFrom(Iota(4).view({2, 2}).t(), 0), "[0, 2, 1, 3]");
}

}  // namespace
}  // namespace branchsmith::oracles::tests
