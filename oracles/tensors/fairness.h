// Statistical tests of the random numbers that a backend draws. By the inequalities of Hoeffding
// and of Dvoretzky, Kiefer and Wolfowitz, fair numbers fail each less than once in 10^10 times.
#pragma once

#include <ATen/core/Tensor.h>

#include <deque>
#include <string>
#include <vector>

namespace branchsmith::oracles {

// Whether a mask keeps too many or too few elements, or neighbours agree too often. `possible` says
// which elements may have been dropped, and which kept.
bool IsImprobableMask(const std::vector<at::Tensor>& possible, double keep_chance);

// Tests one draw of a continuous distribution after another.
class Fairness {
 public:
  // What is wrong with these quantiles of numbers in `dtype`; empty if nothing is.
  std::string FlawOf(const at::Tensor& quantiles, at::ScalarType dtype);

 private:
  std::deque<at::Tensor> earlier_;  // which numbers of the latest draws were above the median
};

}  // namespace branchsmith::oracles
