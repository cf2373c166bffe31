#include "generators/ir/type.h"

#include <algorithm>

namespace branchsmith::generators {
namespace {

int Category(Dtype dtype) {
  return IsFloating(dtype) ? 2 : static_cast<int>(dtype != Dtype::kBool);
}

}  // namespace

std::optional<Dtype> DtypeNamed(std::string_view name) {
  const auto found = std::ranges::find(kDtypeNames, name);
  if (found == kDtypeNames.end()) return std::nullopt;
  return static_cast<Dtype>(found - kDtypeNames.begin());
}

std::string Spelled(Dtype dtype) {
  return "torch." + std::string(kDtypeNames.at(static_cast<std::size_t>(dtype)));
}

int ElementsOf(const Shape& shape) {
  std::int64_t count = 1;
  for (const int size : shape)
    count = std::min<std::int64_t>(count * std::abs(std::int64_t{size}), 1'000'000'000);
  return static_cast<int>(count);
}

std::optional<Shape> Broadcast(const Shape& a, const Shape& b) {
  Shape result = a.size() >= b.size() ? a : b;
  const Shape& shorter = a.size() >= b.size() ? b : a;
  auto size = result.end() - std::ssize(shorter);
  for (const int other : shorter) {
    if (*size == 1) *size = other;
    if (other != 1 && other != *size) return std::nullopt;
    ++size;
  }
  return result;
}

Dtype Promote(const Type& a, const Type& b) {
  // A 0-d tensor counts only if it is of a higher category.
  if (a.shape.empty() != b.shape.empty() && Category(a.dtype) == Category(b.dtype)) {
    return a.shape.empty() ? b.dtype : a.dtype;
  }
  const auto [low, high] = std::minmax(a.dtype, b.dtype);
  if (low == Dtype::kBfloat16 && high == Dtype::kFloat16) return Dtype::kFloat32;
  if (low == Dtype::kUint8 && high == Dtype::kInt8) return Dtype::kInt16;
  return high;
}

}  // namespace branchsmith::generators
