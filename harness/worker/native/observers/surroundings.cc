#include "harness/worker/native/observers/surroundings.h"

#include <algorithm>
#include <utility>

#include "oracles/tensors/values.h"

namespace branchsmith::worker {
namespace {

// A batch is often a slice of a whole data set, which is not worth copying for each call.
constexpr std::size_t kMostBytes = 1 << 22;

// The tensor's elements within `bytes`, which is as long as its storage.
at::Tensor PartOf(const at::Tensor& bytes, const at::Tensor& tensor) {
  const auto width = static_cast<std::int64_t>(tensor.itemsize());
  std::vector<std::int64_t> sizes = tensor.sizes().vec();
  std::vector<std::int64_t> strides = tensor.strides().vec();
  for (std::int64_t& stride : strides) stride *= width;
  sizes.push_back(width);
  strides.push_back(1);
  return bytes.as_strided(sizes, strides, tensor.storage_offset() * width);
}

}  // namespace

void Surroundings::BeforeEvent(const std::vector<at::Tensor>& tensors,
                               const oracles::Snapshot& before) {
  watched_.clear();
  for (int node = 0; node < std::ssize(before.nodes); ++node) {
    const oracles::Node& at = before.nodes[node];
    if (at.kind != oracles::Kind::kTensor || at.region != oracles::Region::kArgument) continue;
    const at::Tensor& tensor = tensors[at.link];
    if (!oracles::IsPlain(tensor) || tensor.is_meta()) continue;
    const std::size_t size = tensor.storage().nbytes();
    const auto is_watched = [&](const Watched& each) { return each.bytes.is_alias_of(tensor); };
    if (size <= tensor.nbytes() || size > kMostBytes || std::ranges::any_of(watched_, is_watched))
      continue;
    const at::Tensor bytes = tensor.new_empty({0}, at::kByte).set_(tensor.storage());
    watched_.push_back({bytes, bytes.clone(), before.Access(node)});
  }
}

std::vector<std::string> Surroundings::AfterEvent(const LiveSnapshot& after) {
  std::vector<std::string> changed;
  for (const auto& [bytes, copy, access] : std::exchange(watched_, {})) {
    if (oracles::IsInvalidated(bytes) || std::cmp_not_equal(bytes.storage().nbytes(), copy.numel()))
      continue;
    for (const at::Tensor& tensor : after.tensors) {
      if (oracles::IsPlain(tensor) && tensor.is_alias_of(bytes))
        oracles::Overwrite(PartOf(copy, tensor), PartOf(bytes, tensor));
    }
    if (!copy.equal(bytes)) changed.push_back(access);
  }
  return changed;
}

}  // namespace branchsmith::worker
