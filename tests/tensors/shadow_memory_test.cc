#include "oracles/tensors/shadow_memory.h"

#include "tests/tensors/operations.h"

namespace branchsmith::oracles::tests {
namespace {

Bound Around(const at::Tensor& real, double radius) {
  const at::Tensor center = Exactly(real).center;
  return {center, center.new_full(center.sizes(), radius)};
}

RC_GTEST_PROP(ShadowMemory, AWriteThroughAViewShowsInItsBaseAndNowhereElse, ()) {
  const at::Tensor base = Iota(64);
  const at::Tensor view = DrawView(base);
  ShadowMemory memory;
  memory.Write(view, Around(view, 1));
  view.fill_(-1);
  RC_ASSERT(NumbersOf(memory.Read(base).radius) == NumbersOf(base.eq(-1)));
}

TEST(ShadowMemory, NeverHandsOutTheRealValues) {
  const at::Tensor real = Of({1}, at::kDouble);
  ShadowMemory().Read(real).center.zero_();
  EXPECT_EQ(NumbersOf(real), Numbers{1});
}

TEST(ShadowMemory, DoesNotApplyToMemoryThatIsReinterpreted) {
  const at::Tensor real = Iota(4);
  ShadowMemory memory;
  memory.Write(real, Around(real, 1));
  EXPECT_TRUE(memory.Has(real));
  EXPECT_FALSE(memory.Has(real.view(at::kInt)));
}

TEST(ShadowMemory, KeepsAnAlignedTensorsBoundForTheBackwardPassAlone) {
  const at::Tensor real = Iota(4);
  ShadowMemory memory;
  memory.Write(real, Around(real, 1));
  memory.KeepForBackward(real);
  EXPECT_FALSE(memory.Read(real).IsOpen());
  memory.SetInBackward(true);
  EXPECT_TRUE(memory.Read(real).IsOpen());
}

TEST(ShadowMemory, SettlesADrawByWhatTheCompiledSideHasShown) {
  const at::Tensor mask = Of({0, 1});
  Bound either = Exactly(mask);
  either.choices = {Of({0, 0}, at::kDouble), Of({1, 1}, at::kDouble)};
  either.history.draw = 3;
  ShadowMemory memory;
  memory.Write(mask, either);
  memory.Settle(3, PossibleChoices(memory.Read(mask), Of({1, 1})));
  const Bounded settled(mask, memory.Read(mask));
  EXPECT_TRUE(settled.Allows(Of({1, 1})));
  EXPECT_FALSE(settled.Allows(Of({1, 0})));
}

}  // namespace
}  // namespace branchsmith::oracles::tests
