#include "oracles/trace/layout.h"

#include <algorithm>
#include <cstdint>
#include <map>

namespace branchsmith::oracles {
namespace {

bool IsEmpty(const TensorInfo& tensor) { return std::ranges::count(tensor.sizes, 0) > 0; }

// The dimensions that address memory, innermost first.
std::vector<int> DimensionOrder(const TensorInfo& tensor) {
  std::vector<int> order;
  for (int dim = 0; dim < std::ssize(tensor.sizes); ++dim) {
    if (tensor.sizes[dim] > 1 && tensor.strides[dim] != 0) order.push_back(dim);
  }
  std::ranges::stable_sort(order, {}, [&](int dim) { return tensor.strides[dim]; });
  return order;
}

bool IsPacked(const TensorInfo& tensor) {
  std::int64_t expected = 1;
  for (const int dim : DimensionOrder(tensor)) {
    if (tensor.strides[dim] != expected) return false;
    expected *= tensor.sizes[dim];
  }
  return true;
}

std::int64_t FirstByte(const TensorInfo& tensor) { return tensor.offset * tensor.item_size; }

std::int64_t EndByte(const TensorInfo& tensor) {
  std::int64_t last = tensor.offset;
  for (std::size_t dim = 0; dim < tensor.sizes.size(); ++dim) {
    last += (tensor.sizes[dim] - 1) * tensor.strides[dim];
  }
  return (last + 1) * tensor.item_size;
}

// Which bytes of [begin, end) the tensor covers.
std::vector<bool> Coverage(const TensorInfo& tensor, std::int64_t begin, std::int64_t end) {
  std::vector<bool> covered(end - begin);
  const std::vector<int> order = DimensionOrder(tensor);
  std::vector<std::int64_t> index(order.size());
  for (std::int64_t element = tensor.offset;;) {
    const std::int64_t first = element * tensor.item_size;
    for (auto byte = std::max(first, begin); byte < std::min(first + tensor.item_size, end);
         ++byte) {
      covered[byte - begin] = true;
    }
    std::size_t digit = 0;
    for (; digit < order.size(); ++digit) {
      element += tensor.strides[order[digit]];
      if (++index[digit] < tensor.sizes[order[digit]]) break;
      element -= index[digit] * tensor.strides[order[digit]];
      index[digit] = 0;
    }
    if (digit == order.size()) return covered;
  }
}

bool SamePlace(const TensorPair& tensor) {
  return tensor.first->offset == tensor.second->offset &&
         tensor.first->strides == tensor.second->strides;
}

}  // namespace

bool SameLayout(const TensorInfo& eager, const TensorInfo& compiled) {
  if (eager.strides == compiled.strides || IsEmpty(eager)) return true;
  return DimensionOrder(eager) == DimensionOrder(compiled) &&
         (IsPacked(compiled) || !IsPacked(eager));
}

bool ShareElements(const TensorInfo& a, const TensorInfo& b) {
  if (a.storage != b.storage || IsEmpty(a) || IsEmpty(b)) return false;
  const std::int64_t begin = std::max(FirstByte(a), FirstByte(b));
  const std::int64_t end = std::min(EndByte(a), EndByte(b));
  if (begin >= end) return false;
  if (IsPacked(a) && IsPacked(b)) return true;
  const std::vector<bool> of_a = Coverage(a, begin, end);
  const std::vector<bool> of_b = Coverage(b, begin, end);
  for (std::size_t byte = 0; byte < of_a.size(); ++byte) {
    if (of_a[byte] && of_b[byte]) return true;
  }
  return false;
}

std::vector<std::pair<int, int>> FindSharingDifferences(const std::vector<TensorPair>& tensors) {
  std::vector<std::pair<int, int>> found;
  std::map<int, std::vector<int>> left_groups;
  std::map<int, std::vector<int>> right_groups;
  for (int i = 0; i < std::ssize(tensors); ++i) {
    const TensorPair& tensor = tensors[i];
    std::vector<int>& left_group = left_groups[tensor.first->storage];
    std::vector<int>& right_group = right_groups[tensor.second->storage];
    const auto differs = [&](int earlier) {
      const TensorPair& other = tensors[earlier];
      const bool together = tensor.first->storage == other.first->storage &&
                            tensor.second->storage == other.second->storage;
      if (together && SamePlace(tensor) && SamePlace(other)) return false;
      return ShareElements(*tensor.first, *other.first) !=
             ShareElements(*tensor.second, *other.second);
    };
    for (const std::vector<int>* group : {&left_group, &right_group}) {
      if (const auto other = std::ranges::find_if(*group, differs); other != group->end()) {
        found.emplace_back(*other, i);
        break;
      }
    }
    left_group.push_back(i);
    right_group.push_back(i);
  }
  return found;
}

}  // namespace branchsmith::oracles
