// Builds calls of operators as the shadow run does, and judges values against their bounds.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "oracles/tensors/numeric.h"
#include "oracles/tensors/propagation.h"
#include "tests/tensors/tensors.h"

namespace branchsmith::oracles::tests {

// A tensor of an eager run, with its bound.
struct Bounded {
  Bounded(const at::Tensor& exact) : real(exact), bound(Exactly(exact)) {}  // NOLINT(*-explicit-*)
  Bounded(at::Tensor values, Bound around) : real(std::move(values)), bound(std::move(around)) {}

  [[nodiscard]] Reference AsReference() const { return {real, real, bound}; }
  [[nodiscard]] bool Allows(const at::Tensor& compiled) const {
    return JudgeValues(AsReference(), compiled.to(real.scalar_type())).reason != Reason::kNone;
  }

  at::Tensor real;
  Bound bound;
};

struct Operator {
  std::string name;
  std::function<Tensors(const Tensors&)> run;
  bool is_pointwise = false;
  std::vector<std::string> arguments = {"self", "other"};
  std::map<std::string, std::vector<double>> numbers;

  [[nodiscard]] std::vector<Bounded> All(const std::vector<Bounded>& inputs) const {
    Operation call{.name = name, .is_pointwise = is_pointwise, .numbers = numbers};
    Tensors reals;
    for (std::size_t k = 0; k < inputs.size(); ++k) {
      call.operands.push_back(
          {.name = arguments[k], .real = inputs[k].real, .bound = inputs[k].bound});
      reals.push_back(inputs[k].real);
    }
    call.results = run(reals);
    call.run = [&](const Tensors& values, int) { return run(values); };
    std::uint64_t seed = 1;
    const Bounds bounds = Propagate(call, seed);
    std::vector<Bounded> results;
    results.reserve(bounds.size());
    for (std::size_t r = 0; r < bounds.size(); ++r)
      results.emplace_back(call.results[r], bounds[r]);
    return results;
  }
  Bounded operator()(const std::vector<Bounded>& inputs) const { return All(inputs).back(); }
};

inline const Operator kAdd{"add", [](const Tensors& x) { return Tensors{x[0] + x[1]}; }, true};
inline const Operator kSub{"sub", [](const Tensors& x) { return Tensors{x[0] - x[1]}; }, true};
inline const Operator kMul{"mul", [](const Tensors& x) { return Tensors{x[0] * x[1]}; }, true};
inline const Operator kExp{"exp", [](const Tensors& x) { return Tensors{x[0].exp()}; }, true};
inline const Operator kSum{"sum", [](const Tensors& x) { return Tensors{x[0].sum()}; }};
inline const Operator kMm{"mm", [](const Tensors& x) { return Tensors{x[0].mm(x[1])}; }};

// A copy with one element, by its flat index, set to `value`.
inline at::Tensor With(const at::Tensor& tensor, std::int64_t element, double value) {
  const at::Tensor copy = tensor.clone(at::MemoryFormat::Contiguous);
  copy.view({-1})[element].fill_(value);
  return copy;
}

}  // namespace branchsmith::oracles::tests
