// The types of a program's values.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace branchsmith::generators {

// A size that is `Call::rows`, and so may change from one call to the next.
inline constexpr int kRows = -1;
inline constexpr int kMaxRows = 4;

using Shape = std::vector<int>;

struct Type {
  enum class Kind : std::uint8_t { kTensor /* float32 */, kMask /* bool */, kInt, kFloat };

  static Type Tensor(Shape shape);
  static Type Int() { return {Kind::kInt, {}}; }
  static Type Float() { return {Kind::kFloat, {}}; }

  [[nodiscard]] bool IsTensor() const { return kind == Kind::kTensor; }
  [[nodiscard]] bool IsNumber() const { return kind == Kind::kInt || kind == Kind::kFloat; }
  bool operator==(const Type&) const = default;

  Kind kind = Kind::kTensor;
  Shape shape;  // empty for a Python number
};

// Empty unless the shapes broadcast for every number of rows.
std::optional<Shape> Broadcast(const Shape& a, const Shape& b);

int ElementCount(const Shape& shape, int rows);

}  // namespace branchsmith::generators
