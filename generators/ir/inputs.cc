#include "generators/ir/inputs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <vector>

namespace branchsmith::generators {
namespace {

using enum Inputs;

// Of the tensors of a call, this share gets its kind of values, and the others ordinary ones.
constexpr int kUnusualPercent = 70;

bool IsInLane(Inputs inputs) { return inputs >= kInfinityFirst && inputs <= kNanLast; }

class TensorDraw {
 public:
  TensorDraw(Rng& rng, const Variable& variable, int rows)
      : rng_(rng), variable_(variable), dtype_(variable.type.dtype), shape_(variable.type.shape) {
    std::ranges::replace(shape_, kRows, rows);
  }

  std::string With(Inputs inputs) {
    if (variable_.flavour == Flavour::kIndex) return Indices(inputs);
    if (variable_.flavour == Flavour::kDistinct) {
      return fmt::format("torch.randperm({}, generator=torch.Generator().manual_seed({}))[:{}]",
                         variable_.range.high + 1, rng_.Below(1000), shape_.front());
    }
    if (dtype_ == Dtype::kBool) return Bools(inputs);
    if (variable_.flavour == Flavour::kRanged) return InRange(variable_.range, inputs);
    if (variable_.flavour == Flavour::kPositive) return InRange({1, 24}, inputs);
    if (inputs != kInexact && !rng_.Percent(kUnusualPercent)) {
      // In another row, a special value still meets ordinary ones of the other operands.
      is_in_any_row_ = IsInLane(inputs) && shape_.size() > 1 && ElementsOf(shape_) > shape_.back();
      if (!is_in_any_row_) inputs = kOrdinary;
    }
    return IsFloating(dtype_) ? Floats(inputs) : Integers(inputs);
  }

 private:
  std::string From(const std::string& values) {
    return fmt::format("draw([{}], {}, {})", fmt::join(shape_, ", "), values, rng_.Below(1000));
  }

  std::string OneOf(const std::string& values) {
    return From(fmt::format("torch.tensor([{}], dtype={})", values, Spelled(dtype_)));
  }

  std::string Between(double first, double end, double step = 1) {
    return From(
        fmt::format("torch.arange({}, {}, {}, dtype={})", first, end, step, Spelled(dtype_)));
  }

  // The first element, one in the middle of a row, or the end of a row, where a loop has its tail.
  std::string InLane(const std::string& tensor, Inputs inputs, const std::string& value) {
    const int count = ElementsOf(shape_);
    if (count == 0) return tensor;
    const int width = shape_.empty() ? 1 : shape_.back();
    int place = rng_.Within({0, (count / width) - 1}) * width;
    const bool is_last = inputs == kNanLast || inputs == kInfinityLast;
    if (!is_in_any_row_ && (inputs == kNanFirst || inputs == kInfinityFirst)) place = 0;
    if (inputs == kNanMiddle || inputs == kInfinityMiddle) place += width / 3;
    if (is_last) place = is_in_any_row_ ? place + width - 1 : count - 1;
    if (inputs == kSparse) place += rng_.Percent(60) ? width - 1 : rng_.Within({0, width - 1});
    return fmt::format("{}.put(torch.tensor({}), torch.tensor({}, dtype={}))", tensor, place, value,
                       Spelled(dtype_));
  }

  // A float's range is in eighths.
  std::string InRange(Interval range, Inputs inputs) {
    if (!IsFloating(dtype_)) return Between(range.low, range.high + 1);
    if (inputs == kTies) return OneOf(fmt::format("{}, {}", range.low / 8.0, range.high / 8.0));
    return Between(range.low / 8.0, (range.high + 0.1) / 8, inputs == kInexact ? 0.0137 : 0.125);
  }

  std::string Indices(Inputs inputs) {
    const auto [low, high] = variable_.range;
    if (inputs == kTies || inputs == kExtremes) return OneOf(fmt::format("{}, {}", low, high));
    if (inputs == kNegative && low < 0) return Between(low, 0);
    if (inputs != kBadIndex) return Between(low, high + 1);
    return InLane(Between(low, high + 1), kSparse,
                  std::to_string(rng_.Percent(50) ? high + 1 : low - 1));
  }

  std::string Bools(Inputs inputs) {
    if (inputs == kNegative) return OneOf("False");
    if (inputs == kPositive) return OneOf("True");
    if (inputs == kSparse || IsInLane(inputs)) {
      const bool is_set = rng_.Percent(50);
      return InLane(OneOf(is_set ? "False" : "True"), inputs, is_set ? "True" : "False");
    }
    return OneOf("False, True");
  }

  std::string Integers(Inputs inputs) {
    const std::string limits = fmt::format("torch.iinfo({})", Spelled(dtype_));
    const int sign = dtype_ == Dtype::kUint8 ? 0 : 1;
    const int bits = dtype_ <= Dtype::kInt8 ? 7 : dtype_ == Dtype::kInt16 ? 15 : 31;
    const std::int64_t large = std::int64_t{1} << (dtype_ == Dtype::kInt64 ? 40 : bits);
    switch (inputs) {
      case kTies:
        return Between(1 - (2 * sign), 3);
      case kNegative:
        return sign > 0 ? Between(-20, 0) : Between(129, 256);
      case kPositive:
        return Between(1, 21);
      case kSparse:
        return InLane(OneOf("0"), inputs, "5");
      case kOffset:
        return Between(static_cast<double>(large - 27), static_cast<double>(large));
      case kWide:
      case kInexact:
        return Between(-100 * sign, sign > 0 ? 101 : 256);
      case kExtremes:
      case kSpecial:
        return OneOf(
            fmt::format("{0}.min + 1, {0}.max, {0}.max - 1, 1, 2, {1}", limits, 3 - (4 * sign)));
      case kInfinityFirst:
      case kInfinityMiddle:
      case kInfinityLast:
        return InLane(Between(1, 21), inputs, limits + ".max");
      case kNanFirst:
      case kNanMiddle:
      case kNanLast:
        return InLane(Between(2, 21), inputs, limits + ".min");
      default:
        return Between(-9 * sign, 10);
    }
  }

  std::string Floats(Inputs inputs) {
    const auto ordinary = [&] { return Between(-4, 4, 0.125); };
    switch (inputs) {
      case kInexact:
        return Between(-3, 3, 0.0137);
      case kTies:
        return OneOf("-1.5, -1, -0.5, 0, 0.5, 1, 2.5, 3");
      case kNegative:
        return Between(-4, 0, 0.125);
      case kPositive:
        return Between(0.125, 4, 0.125);
      case kSparse:
        return InLane(OneOf("0"), inputs, "1.5");
      case kOffset:
        return dtype_ < Dtype::kFloat32 ? Between(24, 28, 0.125) : Between(1000, 1004, 0.125);
      case kWide:
        return Between(-120, 120, 1.5);
      case kExtremes:
        return OneOf(fmt::format("-0.0, 0.0, 1e-4, -1e-4, 1, -1, {}",
                                 dtype_ == Dtype::kFloat16 ? "200, -200" : "1e9, -1e9, 1e-9"));
      case kInfinityFirst:
      case kInfinityMiddle:
      case kInfinityLast: {
        const std::string tensor = ordinary();
        return InLane(tensor, inputs, rng_.Percent(50) ? "torch.inf" : "-torch.inf");
      }
      case kNanFirst:
      case kNanMiddle:
      case kNanLast:
        return InLane(ordinary(), inputs, "torch.nan");
      case kSpecial:
        return OneOf("torch.nan, torch.inf, -torch.inf, -0.0, 0.0, 1, -1, 2, -2.5, 0.5");
      default:
        return ordinary();
    }
  }

  Rng& rng_;
  const Variable& variable_;
  Dtype dtype_;
  Shape shape_;
  bool is_in_any_row_ = false;
};

}  // namespace

std::string DrawnTensor(Rng& rng, const Variable& variable, int rows, Inputs inputs) {
  return TensorDraw(rng, variable, rows).With(inputs);
}

}  // namespace branchsmith::generators
