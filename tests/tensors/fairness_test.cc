#include "oracles/tensors/fairness.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/TensorOperators.h>
#include <ATen/ops/rand.h>
#include <gtest/gtest.h>

namespace branchsmith::oracles::tests {
namespace {

at::Tensor FairQuantiles(std::uint64_t seed) {
  return at::rand({64, 64}, at::detail::createCPUGenerator(seed), at::kDouble);
}

std::string FlawOfOne(const at::Tensor& quantiles) {
  return Fairness().FlawOf(quantiles, at::kFloat);
}

TEST(Fairness, PassesFairNumbersInAnyDtype) {
  Fairness fairness;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const at::ScalarType dtype = seed % 2 == 0 ? at::kFloat : at::kBFloat16;
    EXPECT_EQ(fairness.FlawOf(FairQuantiles(seed).to(dtype).to(at::kDouble), dtype), "");
  }
}

TEST(Fairness, NamesEachFlaw) {
  const at::Tensor fair = FairQuantiles(1);
  EXPECT_EQ(FlawOfOne(fair * 1.01), "a random number is outside its range");
  EXPECT_EQ(FlawOfOne(fair * 0.9), "the random numbers have another distribution");
  EXPECT_EQ(FlawOfOne(fair.repeat_interleave(2, 0)),
            "neighbouring random numbers depend on each other");
  Fairness fairness;
  EXPECT_EQ(fairness.FlawOf(fair, at::kFloat), "");
  EXPECT_EQ(fairness.FlawOf(1 - fair, at::kFloat),
            "random numbers depend on those of another draw");
}

}  // namespace
}  // namespace branchsmith::oracles::tests
