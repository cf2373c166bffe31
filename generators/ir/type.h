// The types of a program's values.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace branchsmith::generators {

// In the order of promotion.
enum class Dtype : std::uint8_t {
  kBool,
  kUint8,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kBfloat16,
  kFloat16,
  kFloat32,
  kFloat64,
};

// As in torch.NAME, by Dtype.
inline constexpr auto kDtypeNames =
    std::to_array<std::string_view>({"bool", "uint8", "int8", "int16", "int32", "int64", "bfloat16",
                                     "float16", "float32", "float64"});

std::optional<Dtype> DtypeNamed(std::string_view name);
// Such as "torch.float32".
std::string Spelled(Dtype dtype);
inline bool IsFloating(Dtype dtype) { return dtype >= Dtype::kBfloat16; }

// A negative size is a symbol: unknown here, but equal wherever it occurs. kRows is the one that a
// call chooses; the others are sizes that the program computes.
using Shape = std::vector<int>;
inline constexpr int kRows = -1;

// For a shape without symbols. It stops counting at a thousand million.
int ElementsOf(const Shape& shape);

// Empty unless the shapes broadcast whatever their symbols are.
std::optional<Shape> Broadcast(const Shape& a, const Shape& b);

// What the generator expects. Overrides and changes between calls can make a value another type,
// and only the eager run tells whether the program survives that.
struct Type {
  static Type Tensor(Dtype dtype, Shape shape) { return {"tensor", dtype, std::move(shape)}; }

  [[nodiscard]] bool IsTensor() const { return kind == "tensor"; }
  [[nodiscard]] bool IsFloatTensor() const { return IsTensor() && IsFloating(dtype); }
  [[nodiscard]] bool IsNumber() const { return kind == "int" || kind == "float"; }
  [[nodiscard]] bool IsScalar() const { return IsNumber() || kind == "bool" || kind == "str"; }
  bool operator==(const Type&) const = default;

  // "tensor", "int", "float", "bool", "str", "any" (only ever returned), "private" (used by no
  // statement but those that were written with it), or a kind of state that a construct names.
  std::string kind;
  // Of a tensor, or of the tensors that the value holds.
  Dtype dtype = Dtype::kFloat32;
  Shape shape;
};

// Of an elementwise operation on two tensors, by torch's rules.
Dtype Promote(const Type& a, const Type& b);

}  // namespace branchsmith::generators
