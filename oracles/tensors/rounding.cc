#include "oracles/tensors/rounding.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <span>
#include <utility>

#include "oracles/tensors/values.h"

namespace branchsmith::oracles {
namespace {

constexpr int kFloatBits = std::numeric_limits<float>::digits;

std::span<double> DoublesOf(const at::Tensor& dense) {
  return {static_cast<double*>(dense.data_ptr()), dense.nbytes() / sizeof(double)};
}

// How many binary places lie between the highest and the lowest bit that any element sets.
int BitSpan(const at::Tensor& widened) {
  int highest = std::numeric_limits<int>::min();
  int lowest = std::numeric_limits<int>::max();
  const at::Tensor packed = Packed(widened);
  for (const double value : DoublesOf(packed)) {
    if (value == 0 || !std::isfinite(value)) continue;
    int exponent = 0;
    const auto mantissa =
        static_cast<std::uint64_t>(std::ldexp(std::abs(std::frexp(value, &exponent)), 53));
    highest = std::max(highest, exponent);
    lowest = std::min(lowest, exponent - 53 + std::countr_zero(mantissa));
    if (highest - lowest > kFloatBits) break;
  }
  return highest < lowest ? 0 : highest - lowest;
}

}  // namespace

at::ScalarType Widened(at::ScalarType dtype) {
  if (at::isComplexType(dtype)) return at::kComplexDouble;
  return at::isFloatingType(dtype) ? at::kDouble : dtype;
}

double EpsilonOf(at::ScalarType dtype) {
  switch (c10::toRealValueType(dtype)) {
    case at::kDouble:
      return std::numeric_limits<double>::epsilon();
    case at::kFloat:
      return std::numeric_limits<float>::epsilon();
    case at::kHalf:
      return 0x1p-10;
    case at::kBFloat16:
      return 0x1p-7;
    default:
      return at::isFloatingType(dtype) ? 0x1p-3 : 0;
  }
}

bool AccumulateExactly(const std::vector<at::Tensor>& widened) {
  int bits = 0;
  std::uint64_t terms = 1;
  for (const at::Tensor& tensor : widened) {
    bits += BitSpan(tensor);
    terms = std::max<std::uint64_t>(terms, tensor.numel());
  }
  return std::cmp_less_equal(bits + std::bit_width(terms), kFloatBits);
}

template <class Change>
void Disturbance::Apply(const at::Tensor& values, Change change) {
  const bool in_place = values.is_cpu() && values.is_non_overlapping_and_dense();
  const at::Tensor dense = in_place ? values : values.cpu().contiguous();
  for (double& value : DoublesOf(dense)) {
    state_ = (state_ * 6364136223846793005U) + 1442695040888963407U;
    // Between 0.5 and 1 in size: a draw near zero would simulate no rounding at all.
    const double draw = static_cast<double>(static_cast<std::int32_t>(state_ >> 32)) * 0x1p-32;
    value = change(value, strength_ * (draw + std::copysign(0.5, draw)));
  }
  if (!in_place) Overwrite(values, dense);
}

void Disturbance::Round(const at::Tensor& values, at::ScalarType dtype, double ulps) {
  const double step = EpsilonOf(dtype) * ulps;
  const auto round_as = [&]<class Narrow>(Narrow) {
    Apply(values, [step](double value, double draw) {
      const auto narrow = [](double wide) {
        return static_cast<double>(static_cast<float>(Narrow(static_cast<float>(wide))));
      };
      return narrow(value) == value ? value : narrow(value * (1 + (step * draw)));
    });
  };
  switch (c10::toRealValueType(dtype)) {
    case at::kFloat:
      return round_as(0.0F);
    case at::kHalf:
      return round_as(c10::Half());
    case at::kBFloat16:
      return round_as(c10::BFloat16());
    case at::kDouble:
      // Nothing wider tells whether a float64 was rounded, so assume not if it fits a float32.
      return Apply(values, [step](double value, double draw) {
        return static_cast<float>(value) == value ? value : value * (1 + (step * draw));
      });
    default:
      Overwrite(values, values.to(dtype));
  }
}

void Disturbance::Shake(const at::Tensor& values, double relative) {
  Apply(values, [relative](double value, double draw) { return value * (1 + (relative * draw)); });
}

void Disturbance::Shorten(const at::Tensor& values, int mantissa_bits) {
  const double half_step = std::ldexp(1, -mantissa_bits - 1);
  const int dropped = std::numeric_limits<double>::digits - 1 - mantissa_bits;
  // Triton truncates, which shrinks every product. That is no matter of chance, so a quarter of it
  // is enough once the judge has applied its margin.
  const double pull = strength_ > 0 ? 0.25 : 0;
  Apply(values, [=](double value, double draw) {
    const auto cut =
        std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) >> dropped << dropped);
    if (cut == value || !std::isfinite(value)) return value;
    return (value * (1 + (half_step * draw))) + (pull * (cut - value));
  });
}

void Disturbance::ShakeInexact(const at::Tensor& values, double relative) {
  Apply(values, [relative](double value, double draw) {
    const bool is_short = std::abs(value) <= 256 && value * 16 == std::round(value * 16);
    return is_short ? value : value * (1 + (relative * draw));
  });
}

}  // namespace branchsmith::oracles
