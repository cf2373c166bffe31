#include "harness/worker/native/tracing/draw_watch.h"

#include <ATen/Context.h>
#include <ATen/core/Tensor.h>
#include <ATen/ops/scalar_tensor.h>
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

using oracles::Family;

// Global, because a RecordFunction callback cannot capture anything.
std::atomic<DrawWatch*> watching_draws = nullptr;

struct Filler {
  std::string_view name;
  Family family;
  std::size_t parameters;
};

// The other random operators, such as `rand` and `dropout`, call one of these.
constexpr auto kFillers = std::to_array<Filler>({
    {"aten::uniform_", Family::kUniform, 2},
    {"aten::normal_", Family::kNormal, 2},
    {"aten::exponential_", Family::kExponential, 1},
    {"aten::bernoulli_", Family::kMask, 1},
    {"aten::random_", Family::kInteger, 2},
    {"aten::randperm", Family::kPermutation, 1},
    // backends/torch_hooks/inductor_draws.py passes Inductor's own numbers through these.
    {"branchsmith::rand", Family::kUniform, 2},
    {"branchsmith::randn", Family::kNormal, 2},
    {"branchsmith::randint", Family::kInteger, 2},
    {"aten::geometric_"},
    {"aten::cauchy_"},
    {"aten::log_normal_"},
    {"aten::poisson"},
    {"aten::_standard_gamma"},
    {"aten::rrelu_with_noise"},
    {"aten::native_dropout"},
});
// A quantile in float64 tells no more integers apart.
constexpr double kMostIntegers = 1e12;

struct DrawContext : at::ObserverContext {
  Draw draw;
  DrawStart start;
};

std::uint64_t StateOf(const at::Generator& generator) {
  return c10::get_hash(oracles::BytesOf(generator.get_state()));
}

// Null if the numbers that it draws have no quantiles.
std::unique_ptr<DrawContext> BeforeDraw(const at::RecordFunction& call, const Filler& filler) {
  const oracles::Unobserved unobserved;
  auto context = std::make_unique<DrawContext>();
  std::vector<at::Tensor>& parameters = context->draw.distribution.parameters;
  at::Device device = at::kCPU;
  at::Generator generator;
  for (const c10::IValue& input : call.inputs()) {
    if (input.isGenerator()) generator = input.toGenerator();
    if (input.isDevice()) device = input.toDevice();
    if (input.isTensor()) {
      if (!oracles::IsPlain(input.toTensor()) || input.toTensor().is_meta()) return nullptr;
      device = input.toTensor().device();
    }
    const bool is_filled = input.isTensor() && &input == call.inputs().data();
    if (is_filled || parameters.size() == filler.parameters) continue;
    if (input.isTensor()) parameters.push_back(oracles::Packed(input.toTensor()).to(at::kDouble));
    if (input.isDouble() || input.isInt())
      parameters.push_back(at::scalar_tensor(input.toScalar(), at::kDouble));
  }
  if (filler.family == Family::kUnknown || parameters.size() < filler.parameters ||
      device.is_meta() ||
      (filler.family == Family::kInteger &&
       parameters[1].sub(parameters[0]).item<double>() > kMostIntegers)) {
    return nullptr;
  }
  if (!generator.defined()) generator = at::globalContext().defaultGenerator(device);
  context->draw.distribution.family = filler.family;
  context->start = {generator, StateOf(generator)};
  Draw& draw = context->draw;
  draw.state = context->start.state;
  if (!filler.name.starts_with("aten::")) {
    draw.seeding = context->start.state;
    draw.site = call.inputs().back().toInt();
  }
  draw.origin = c10::get_hash(filler.name, context->start.state, draw.site);
  return context;
}

}  // namespace

void DrawWatch::Start(std::function<void(const Draw&)> on_draw) {
  if (hook_ != 0) Stop();
  watching_draws = this;
  on_draw_ = std::move(on_draw);
  ForgetStarts();
  const auto enter = [](const at::RecordFunction& call) -> std::unique_ptr<at::ObserverContext> {
    DrawWatch* const watch = watching_draws;
    const auto* const filler = std::ranges::find(kFillers, call.name(), &Filler::name);
    if (watch == nullptr || filler == kFillers.end()) return nullptr;
    watch->NoteLayout(call);
    return BeforeDraw(call, *filler);
  };
  const auto leave = [](const at::RecordFunction& call, at::ObserverContext* context) {
    DrawWatch* const watch = watching_draws;
    if (watch == nullptr || context == nullptr || call.outputs().empty()) return;
    const oracles::Unobserved unobserved;
    Draw& draw = static_cast<DrawContext*>(context)->draw;
    draw.filled = call.outputs().front().toTensor();
    if (!oracles::IsPlain(draw.filled) || draw.filled.is_complex() || draw.filled.numel() == 0)
      return;
    draw.origin = c10::get_hash(draw.origin, draw.filled.numel());
    const DrawStart& start = static_cast<DrawContext*>(context)->start;
    const std::scoped_lock lock(watch->mutex_);
    // A mask with a rate of 0 or 1 may take no numbers.
    if (StateOf(start.generator) != start.state) watch->starts_.push_back(start);
    watch->on_draw_(draw);
  };
  hook_ = at::addThreadLocalCallback(at::RecordFunctionCallback(enter, leave)
                                         .needsInputs(true)
                                         .needsOutputs(true)
                                         .scopes({at::RecordScope::FUNCTION}));
}

std::vector<std::uint64_t> DrawWatch::Stop() {
  if (hook_ != 0) at::removeCallback(std::exchange(hook_, 0));
  watching_draws = nullptr;
  const std::scoped_lock lock(mutex_);
  return std::exchange(layouts_, {});
}

bool DrawWatch::HasRewound() const {
  return std::ranges::any_of(
      starts_, [](const DrawStart& start) { return StateOf(start.generator) == start.state; });
}

void DrawWatch::ForgetStarts() {
  const std::scoped_lock lock(mutex_);
  starts_.clear();
}

void DrawWatch::NoteLayout(const at::RecordFunction& call) {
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
  layouts_.push_back(hash);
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
