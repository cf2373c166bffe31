#include "oracles/tensors/shadow_memory.h"

#include <array>

#include "tests/tensors/tensors.h"

namespace branchsmith::oracles::tests {
namespace {

RC_GTEST_PROP(ShadowMemory, EachLaneBehavesLikeACopyOfTheStorage, ()) {
  const at::Tensor real = Iota(64, DrawNarrowDtype());
  const std::array copies = {real.to(at::kDouble), real.to(at::kDouble)};
  const auto in_copy = [&](const at::Tensor& view, int lane) {
    return copies[lane].as_strided(view.sizes(), view.strides(), view.storage_offset());
  };
  ShadowMemory memory(2);
  for (int step = Draw(0, 6); step > 0; --step) {
    const int lane = Draw(0, 2);
    const at::Tensor view = DrawView(real);
    if (Draw(0, 2) == 0) {
      memory.Open(view, lane).add_(0.1);
      in_copy(view, lane).add_(0.1);
    } else {
      const at::Tensor values = view.to(at::kDouble).div(-3);
      in_copy(view, lane).copy_(values);
      memory.Write(view, lane, values);
    }
  }
  const at::Tensor view = DrawView(real);
  for (const int lane : {0, 1}) {
    RC_ASSERT(NumbersOf(memory.Read(real, lane)) == NumbersOf(copies[lane]));
    RC_ASSERT(NumbersOf(memory.Read(view, lane)) == NumbersOf(in_copy(view, lane)));
  }
  RC_ASSERT(NumbersOf(real) == NumbersOf(Iota(64)));
}

TEST(ShadowMemory, NeverHandsOutTheRealValues) {
  const at::Tensor real = Of({1, 2}, at::kDouble);
  ShadowMemory memory(1);
  memory.Read(real, 0).zero_();
  EXPECT_FALSE(memory.Differs(real, 0));
  memory.Open(real, 0).zero_();
  EXPECT_TRUE(memory.Differs(real, 0));
  EXPECT_EQ(NumbersOf(real), Numbers({1, 2}));
}

TEST(ShadowMemory, CopiesValuesThatAnotherTensorShares) {
  const at::Tensor real = Of({1, 2});
  const at::Tensor shared = Of({3, 4}, at::kDouble);
  ShadowMemory memory(1);
  memory.Write(real, 0, shared.view({2}));
  shared.zero_();
  EXPECT_EQ(NumbersOf(memory.Read(real, 0)), Numbers({3, 4}));
}

TEST(ShadowMemory, ForgetsTheWholeStorageOfAView) {
  const at::Tensor real = Of({1, 2});
  const at::Tensor other = Of({1, 2});
  ShadowMemory memory(1);
  memory.Open(real, 0).zero_();
  memory.Open(other, 0).zero_();
  memory.Forget(real[1]);
  EXPECT_EQ(NumbersOf(memory.Read(real, 0)), Numbers({1, 2}));
  EXPECT_EQ(NumbersOf(memory.Read(other, 0)), Numbers({0, 0}));
}

TEST(ShadowMemory, KeepsALaneThatHasChangedAnywhereInTheStorage) {
  const at::Tensor real = Of({1, 2});
  ShadowMemory memory(2);
  memory.Open(real, 0);
  memory.Open(real[1], 1).add_(1e-12);
  memory.ForgetIfUnchanged(real[0], 0);
  memory.ForgetIfUnchanged(real[0], 1);
  EXPECT_FALSE(memory.Differs(real, 0));
  EXPECT_TRUE(memory.Differs(real, 1));
}

TEST(ShadowMemory, DoesNotApplyToMemoryThatIsReinterpretedOrResized) {
  const at::Tensor real = Of({1, 2});
  ShadowMemory memory(1);
  memory.Open(real, 0).zero_();
  EXPECT_FALSE(memory.Differs(real.view(at::kInt), 0));
  real.resize_({100});
  EXPECT_FALSE(memory.Differs(real, 0));
}

TEST(ShadowMemory, SweepsAwayOnlyTheLanesOfDeadTensors) {
  const at::Tensor alive = Of({1, 2});
  ShadowMemory memory(1);
  memory.Open(alive, 0).zero_();
  const auto dead_lane = memory.Open(Iota(2), 0).storage().getWeakStorageImpl();
  for (int i = 0; i < 3000; ++i) {
    const at::Tensor fresh = Iota(2);
    ASSERT_FALSE(memory.Differs(fresh, 0));
    memory.Open(fresh, 0);
  }
  EXPECT_TRUE(dead_lane.expired());
  EXPECT_EQ(NumbersOf(memory.Read(alive, 0)), Numbers({0, 0}));
}

TEST(ShadowMemory, CoversOnlyTensorsWhoseMemoryHoldsTheirValues) {
  EXPECT_TRUE(ShadowMemory::Covers(Iota(2, at::kComplexFloat)));
  EXPECT_FALSE(ShadowMemory::Covers(Iota(2, at::kComplexFloat).conj()));
  EXPECT_FALSE(ShadowMemory::Covers(Iota(2)._neg_view()));
  EXPECT_FALSE(ShadowMemory::Covers(Iota(2).to(at::kMeta)));
  EXPECT_FALSE(ShadowMemory::Covers(at::Tensor()));
}

}  // namespace
}  // namespace branchsmith::oracles::tests
