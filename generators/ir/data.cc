#include "generators/ir/data.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <span>

namespace branchsmith::generators {
namespace {

// A larger tensor is drawn by torch from a seed.
constexpr int kMaxListedElements = 24;

Interval RangeOf(const Variable& variable) {
  if (variable.type.dtype == Dtype::kBool || variable.flavour == Flavour::kIndex) return {0, 1};
  if (variable.flavour == Flavour::kPositive) return {1, 6};
  const int most = variable.flavour == Flavour::kTies ? 1 : 8;
  return {variable.type.dtype == Dtype::kUint8 ? 0 : -most, most};
}

std::string Element(Rng& rng, const Variable& variable) {
  static constexpr std::array kSpecial = {"torch.nan", "torch.inf", "-torch.inf", "-0.0",
                                          "0.0",       "1e30",      "1e-30"};
  const int number = rng.Within(RangeOf(variable));
  if (variable.type.dtype == Dtype::kBool) return number == 0 ? "False" : "True";
  if (!IsFloating(variable.type.dtype)) return std::to_string(number);
  if (variable.flavour == Flavour::kSpecial && rng.Percent(20)) return rng.Pick(kSpecial);
  return FloatLiteral(variable.flavour == Flavour::kTies ? number : number / 2.0);
}

std::string Nested(Rng& rng, const Variable& variable, std::span<const int> shape) {
  if (shape.empty()) return Element(rng, variable);
  std::vector<std::string> items(shape.front());
  for (std::string& item : items) item = Nested(rng, variable, shape.subspan(1));
  return fmt::format("[{}]", fmt::join(items, ", "));
}

}  // namespace

std::string FloatLiteral(double value) {
  const std::string text = fmt::format("{}", value);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string TensorLiteral(Rng& rng, const Variable& variable, int rows) {
  Shape shape = variable.type.shape;
  std::ranges::replace(shape, kRows, rows);
  const Dtype dtype = variable.type.dtype;
  const int count = std::reduce(shape.begin(), shape.end(), 1, std::multiplies());
  const std::string sizes = fmt::format("[{}]", fmt::join(shape, ", "));
  if (count == 0) return fmt::format("torch.zeros({}, dtype={})", sizes, Spelled(dtype));
  if (count > kMaxListedElements) {
    const Interval range = RangeOf(variable);
    return fmt::format(
        "torch.randint({}, {}, {}, generator=torch.Generator().manual_seed({})).to({}){}",
        range.low, range.high + 1, sizes, rng.Below(1000), Spelled(dtype),
        IsFloating(dtype) ? ".div(2)" : "");
  }
  const bool is_implied =
      dtype == Dtype::kFloat32 || dtype == Dtype::kInt64 || dtype == Dtype::kBool;
  return fmt::format("torch.tensor({}{})", Nested(rng, variable, shape),
                     is_implied ? "" : ", dtype=" + Spelled(dtype));
}

}  // namespace branchsmith::generators
