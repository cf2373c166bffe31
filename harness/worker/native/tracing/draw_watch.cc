#include "harness/worker/native/tracing/draw_watch.h"

#include <ATen/core/Tensor.h>
#include <c10/util/hash.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "oracles/tensors/values.h"

namespace branchsmith::worker {
namespace {

// Global, because a RecordFunction callback cannot capture anything.
std::atomic<DrawWatch*> watching_draws = nullptr;

// The others, such as `rand` and `dropout`, call one of these.
bool FillsWithDraws(std::string_view name) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"aten::bernoulli_", "aten::uniform_", "aten::normal_", "aten::random_", "aten::exponential_",
       "aten::geometric_", "aten::cauchy_", "aten::log_normal_", "aten::poisson",
       "aten::_standard_gamma", "aten::rrelu_with_noise", "aten::native_dropout"});
  return std::ranges::count(kNames, name) > 0;
}

}  // namespace

void DrawWatch::Start() {
  if (hook_ != 0) Stop();
  watching_draws = this;
  const auto enter = [](const at::RecordFunction& call) -> std::unique_ptr<at::ObserverContext> {
    DrawWatch* const watch = watching_draws;
    if (watch != nullptr && FillsWithDraws(call.name())) watch->See(call);
    return nullptr;
  };
  hook_ = at::addThreadLocalCallback(
      at::RecordFunctionCallback(enter).needsInputs(true).scopes({at::RecordScope::FUNCTION}));
}

std::vector<std::uint64_t> DrawWatch::Stop() {
  if (hook_ != 0) at::removeCallback(std::exchange(hook_, 0));
  watching_draws = nullptr;
  const std::scoped_lock lock(mutex_);
  return std::exchange(draws_, {});
}

void DrawWatch::See(const at::RecordFunction& call) {
  if (call.inputs().empty() || !call.inputs()[0].isTensor()) return;
  const at::Tensor& filled = call.inputs()[0].toTensor();
  if (!filled.defined() || !oracles::IsPlain(filled) || filled.is_meta()) return;
  const std::string name = call.name();
  // On the CPU it calls `bernoulli_`, which is all that eager's dropout does there.
  if (name == "aten::native_dropout" && filled.is_cpu()) return;
  std::size_t hash = c10::get_hash(name, filled.numel());
  // A mask is the same in any dtype.
  if (name != "aten::bernoulli_")
    hash = c10::get_hash(hash, static_cast<int>(filled.scalar_type()));
  for (std::int64_t dim = 0; dim < filled.dim() && !filled.is_contiguous(); ++dim) {
    if (filled.size(dim) > 1) hash = c10::get_hash(hash, filled.size(dim), filled.stride(dim));
  }
  const std::scoped_lock lock(mutex_);
  draws_.push_back(hash);
}

bool HasDrawsOf(const std::vector<std::uint64_t>& compiled,
                const std::vector<std::uint64_t>& eager) {
  auto wanted = eager.begin();
  for (const std::uint64_t draw : compiled) {
    if (wanted != eager.end() && *wanted == draw) ++wanted;
  }
  return wanted == eager.end();
}

}  // namespace branchsmith::worker
