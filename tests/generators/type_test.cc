#include "generators/ir/type.h"

#include <gtest/gtest.h>

namespace branchsmith::generators {
namespace {

TEST(Type, BroadcastsOnlyWhatFitsForEverySymbol) {
  EXPECT_EQ(Broadcast({kRows, 1}, {3}), (Shape{kRows, 3}));
  EXPECT_EQ(Broadcast({kRows}, {3}), std::nullopt);
  EXPECT_EQ(Broadcast({-2}, {-3}), std::nullopt);
}

TEST(Type, PromotesAsTorchDoes) {
  using enum Dtype;
  const auto of = [](Dtype dtype, Shape shape = {2}) {
    return Type::Tensor(dtype, std::move(shape));
  };
  EXPECT_EQ(Promote(of(kInt64), of(kFloat16)), kFloat16);
  EXPECT_EQ(Promote(of(kBfloat16), of(kFloat16)), kFloat32);
  EXPECT_EQ(Promote(of(kFloat16), of(kFloat64, {})), kFloat16);
  EXPECT_EQ(Promote(of(kInt32), of(kFloat64, {})), kFloat64);
}

}  // namespace
}  // namespace branchsmith::generators
