#include "oracles/trace/contract.h"

#include <algorithm>

#include "oracles/trace/layout.h"

namespace branchsmith::oracles {

const char* ClauseAllowing(const Difference& difference, const Contract& contract,
                           const Snapshot& eager, const Snapshot& compiled) {
  const int left = eager.Resolve(difference.left);
  const int right = compiled.Resolve(difference.right);
  if (eager.nodes[left].kind != Kind::kTensor || compiled.nodes[right].kind != Kind::kTensor)
    return nullptr;
  const TensorInfo& actual = compiled.TensorAt(right);
  bool is_copy = false;
  switch (difference.aspect) {
    case Aspect::kRequiresGrad:
      return contract.inference_only && !actual.requires_grad ? kInferenceOnly : nullptr;
    case Aspect::kStrides:
      is_copy = compiled.nodes[right].region == Region::kResult;
      break;
    // A copy may lose an alias, but never makes one.
    case Aspect::kIdentity:
      is_copy = right != compiled.Resolve(difference.other_right);
      break;
    case Aspect::kSharing:
      is_copy = !ShareElements(actual, compiled.TensorAt(compiled.Resolve(difference.other_right)));
      break;
    default:
      break;
  }
  return is_copy && contract.returns_copies ? kReturnsCopies : nullptr;
}

bool IsUnwritten(const Difference& difference, const Snapshot& compiled_before,
                 const Snapshot& compiled) {
  if (difference.aspect != Aspect::kValues) return false;
  const TensorInfo& now = compiled.TensorAt(difference.right);
  return std::ranges::any_of(compiled_before.tensors, [&](const TensorInfo& before) {
    return before.serial == now.serial && before.content == now.content;
  });
}

}  // namespace branchsmith::oracles
