#include "oracles/tensors/values.h"

#include <c10/core/ScalarType.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <functional>

namespace branchsmith::oracles {
namespace {

c10::DispatchKeySet ObservingKeys() {
  using c10::DispatchKey;
  return c10::autograd_dispatch_keyset_with_ADInplaceOrView | c10::autocast_dispatch_keyset |
         c10::python_ks |
         c10::DispatchKeySet({DispatchKey::FuncTorchDynamicLayerFrontMode,
                              DispatchKey::FuncTorchDynamicLayerBackMode, DispatchKey::Tracer});
}

bool IsStrided(const at::Tensor& tensor) {
  using c10::DispatchKey;
  const c10::DispatchKeySet keys = tensor.key_set();
  if (keys.has(DispatchKey::Python) || keys.has(DispatchKey::Functionalize) ||
      keys.has(DispatchKey::FuncTorchBatched) || keys.has(DispatchKey::FuncTorchGradWrapper)) {
    return false;
  }
  return tensor.layout() == at::kStrided && !tensor.is_nested() && !tensor.is_quantized();
}

template <class Number>
std::string Shortest(Number number) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

std::string ShowElement(const at::Tensor& element) {
  if (element.is_complex()) {
    const auto number = element.item().toComplexDouble();
    return "(" + Shortest(number.real()) + " + " + Shortest(number.imag()) + "j)";
  }
  if (element.scalar_type() == at::kBool) return element.item<bool>() ? "True" : "False";
  if (element.scalar_type() == at::kDouble) return Shortest(element.item<double>());
  if (element.is_floating_point()) return Shortest(element.to(at::kFloat).item<float>());
  return Shortest(element.to(at::kLong).item<std::int64_t>());
}

}  // namespace

Unobserved::Unobserved() : guard_(ObservingKeys()) {}

bool IsInvalidated(const c10::Storage& storage) {
  try {
    static_cast<void>(storage.data_ptr());
  } catch (const c10::Error&) {
    return true;
  }
  return false;
}

bool IsInvalidated(const at::Tensor& tensor) {
  if (!IsStrided(tensor) || !(tensor.is_cpu() || tensor.is_cuda())) return false;
  try {
    return tensor.storage() && IsInvalidated(tensor.storage());
  } catch (const c10::Error&) {
    return true;
  }
}

bool IsPlain(const at::Tensor& tensor) {
  return IsStrided(tensor) && tensor.has_storage() && !IsInvalidated(tensor) &&
         (tensor.is_meta() || tensor.numel() == 0 || tensor.storage().data() != nullptr);
}

TensorInfo InfoOf(const at::Tensor& tensor) {
  return {.dtype = std::string(c10::getDtypeNames(tensor.scalar_type()).first),
          .device = tensor.device().str(),
          .sizes = tensor.sizes().vec(),
          .strides = tensor.strides().vec(),
          .offset = tensor.storage_offset(),
          .item_size = static_cast<std::int32_t>(tensor.itemsize()),
          .scalar_type = static_cast<std::int32_t>(tensor.scalar_type()),
          .requires_grad = tensor.requires_grad()};
}

at::Tensor Packed(const at::Tensor& tensor) {
  if (tensor.is_cpu() && tensor.is_contiguous() && !tensor.is_conj() && !tensor.is_neg()) {
    return tensor;
  }
  return tensor.resolve_conj().resolve_neg().cpu().contiguous();
}

std::string_view BytesOf(const at::Tensor& packed) {
  return {static_cast<const char*>(packed.const_data_ptr()), packed.nbytes()};
}

std::uint64_t SampledHash(std::string_view bytes) {
  constexpr std::size_t kStretches = 1024;
  constexpr std::size_t kStretch = 64;
  std::uint64_t hash = 0;
  const std::size_t step = std::max(kStretch, bytes.size() / kStretches);
  for (std::size_t at = 0; at < bytes.size(); at += step) {
    hash = (hash * 31) + std::hash<std::string_view>()(bytes.substr(at, kStretch));
  }
  return hash;
}

void Overwrite(const at::Tensor& destination, const at::Tensor& source) {
  at::Tensor to = destination;
  at::Tensor from = source;
  for (std::int64_t dim = 0; dim < to.dim(); ++dim) {
    if (to.stride(dim) != 0 || to.size(dim) < 2) continue;
    to = to.narrow(dim, 0, 1);
    from = from.narrow(dim, 0, 1);
  }
  to.copy_(from);
}

std::string ShowFrom(const at::Tensor& tensor, std::int64_t first) {
  constexpr std::int64_t kShown = 8;
  const at::Tensor flat = tensor.reshape({-1});
  if (tensor.dim() == 0) return ShowElement(flat[0]);
  if (first < kShown) first = 0;
  const std::int64_t end = std::min(flat.numel(), first + kShown);
  std::string text = first == 0 ? "[" : "[..., from element " + std::to_string(first) + ": ";
  for (std::int64_t i = first; i < end; ++i)
    text += (i == first ? "" : ", ") + ShowElement(flat[i]);
  return text + (end < flat.numel() ? ", ...]" : "]");
}

}  // namespace branchsmith::oracles
