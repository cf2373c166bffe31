#include "generators/type.h"

#include <utility>

namespace branchsmith::generators {

Type Type::Tensor(Shape shape) { return {Kind::kTensor, std::move(shape)}; }

std::optional<Shape> Broadcast(const Shape& a, const Shape& b) {
  if (a.size() < b.size()) return Broadcast(b, a);
  Shape result = a;
  auto size = result.rbegin();
  for (auto other = b.rbegin(); other != b.rend(); ++other, ++size) {
    if (*size == 1) *size = *other;
    if (*other != 1 && *other != *size) return std::nullopt;
  }
  return result;
}

int ElementCount(const Shape& shape, int rows) {
  int count = 1;
  for (const int size : shape) count *= size == kRows ? rows : size;
  return count;
}

}  // namespace branchsmith::generators
