#include "harness/pool/gpu_claim.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <optional>

namespace branchsmith::pool {
namespace {

TEST(GpuClaim, TakesTheGpuWithTheFewestWorkers) {
  // Claims hold across the machine, so these names are this process's own.
  const std::string a = "a" + std::to_string(getpid());
  const std::string b = "b" + std::to_string(getpid());
  const GpuClaim first({a, b});
  std::optional<GpuClaim> second(std::in_place, std::vector{a, b});
  const GpuClaim third({a, b});
  EXPECT_EQ(first.order(), (std::vector{a, b}));
  EXPECT_EQ(second->order(), (std::vector{b, a}));
  EXPECT_EQ(third.order().front(), a);
  second.reset();
  EXPECT_EQ(GpuClaim({a, b}).order().front(), b);
  EXPECT_TRUE(GpuClaim({}).order().empty());
}

}  // namespace
}  // namespace branchsmith::pool
