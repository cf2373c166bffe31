#include "harness/worker/native/observers/shadow_run.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string_view>
#include <utility>

#include "oracles/tensors/products.h"
#include "oracles/tensors/undefined.h"
#include "oracles/tensors/values.h"

namespace branchsmith::worker {
namespace {

using oracles::EpsilonOf;
using oracles::ShadowMemory;

// A lane is one alternative computation: in float64, with rounding errors in either direction, with
// two other choices of undefined values, or with other random numbers.
enum Lane : std::uint8_t {
  kExact,
  kRoundedUp,
  kRoundedDown,
  kUndefinedA,
  kUndefinedB,
  kRedrawn,
  kLanes
};

bool IsRounded(int lane) { return lane == kRoundedUp || lane == kRoundedDown; }

// Operators that add up many terms, in an order that every implementation chooses for itself.
bool Accumulates(std::string_view name) {
  static constexpr auto kParts = std::to_array<std::string_view>(
      {"sum",     "mean",     "mm",        "dot",        "mv",      "conv",   "norm",
       "softmax", "var",      "std",       "prod",       "linalg",  "fft",    "loss",
       "avg",     "upsample", "_add",      "_reduce",    "rnn",     "lstm",   "dist",
       "trace",   "addr",     "attention", "lerp",       "addc",    "linear", "_sampler",
       "col2im",  "_encoder", "solve",     "embedding_", "cholesky"});
  return std::ranges::any_of(
      kParts, [&](std::string_view part) { return name.find(part) != std::string_view::npos; });
}

bool IsSequence(py::handle value) {
  return PyList_Check(value.ptr()) || PyTuple_Check(value.ptr());
}

void CollectTensors(py::handle value, std::vector<at::Tensor>& tensors) {
  if (IsTensor(value)) {
    tensors.push_back(TensorOf(value));
  } else if (IsSequence(value)) {
    for (const py::handle item : value) {
      if (item.is_none()) tensors.emplace_back();
      CollectTensors(item, tensors);
    }
  }
}

std::vector<at::Tensor> TensorsIn(py::handle value) {
  std::vector<at::Tensor> tensors;
  CollectTensors(value, tensors);
  return tensors;
}

double EpsilonOfTensor(const at::Tensor& tensor) {
  return tensor.defined() ? EpsilonOf(tensor.scalar_type()) : 0;
}

}  // namespace

// One call of one operator.
class ShadowRun::Call {
 public:
  Call(ShadowRun& run, const OperatorFacts& facts, const py::object& op, const py::tuple& args,
       const py::dict& kwargs)
      : run_(run),
        memory_(run.memory_),
        facts_(facts),
        op_(op),
        args_(args),
        kwargs_(kwargs),
        family_(oracles::ProductFamilyOf(facts.name)) {
    call_.name = facts.name;
    for (std::size_t i = 0; i < args.size(); ++i) Read(facts.arguments.at(i), args[i]);
    for (const auto& [name, value] : kwargs) Read(TextOf(name), value);
  }

  py::object Run() {
    if (!std::ranges::all_of(call_.inputs, IsAbsentOrCovered)) return RunUntracked();
    if (facts_.is_seeded) {
      generators_ = run_.helpers_.attr("generator_states")(kwargs_);
      for (const at::Tensor& input : call_.inputs) {
        if (input.defined() && !input.is_contiguous()) run_.has_strided_draw_ = true;
      }
    }
    // The lanes go first, since the real call may overwrite their inputs.
    std::array<py::object, kLanes> outcomes;
    for (int lane = 0; lane < kLanes; ++lane) {
      if (IsNeeded(lane)) outcomes[lane] = RunLane(lane);
    }
    RewindGenerators();
    py::object real = op_(*args_, **kwargs_);
    const std::vector<at::Tensor> results = TensorsIn(real);
    for (int lane = 0; lane < kLanes; ++lane) Keep(lane, outcomes[lane], real, results);
    MarkUndefined(call_.written.empty() ? results : call_.written);
    return real;
  }

  // For an operator that cannot be repeated in the lanes, such as a custom one.
  py::object RunUntracked() {
    py::object real = op_(*args_, **kwargs_);
    for (const at::Tensor& input : call_.inputs) {
      if (input.defined() && !input.is_meta()) run_.AllowUntrackedError(EpsilonOfTensor(input));
      for (const int lane : {kUndefinedA, kUndefinedB, kRedrawn}) {
        if (input.defined() && memory_.Differs(input, lane)) run_.NoteUnstableDecision(lane);
      }
    }
    for (const at::Tensor& tensor : call_.written) memory_.Forget(tensor);
    return real;
  }

  py::object RunView() {
    py::object real = op_(*args_, **kwargs_);
    if (!IsTensor(real) || call_.inputs.empty()) return real;
    const at::Tensor& view = TensorOf(real);
    const at::Tensor& base = call_.inputs.front();
    // A storage that cannot grow is NumPy's, and what computed it was not seen.
    const bool is_foreign =
        facts_.name == "lift_fresh" && ShadowMemory::Covers(view) && !view.storage().resizable();
    if (is_foreign) run_.AllowUntrackedError(EpsilonOfTensor(view));
    if (view.scalar_type() == base.scalar_type() || !memory_.Differs(base, kRoundedUp)) return real;
    // The lanes do not survive a reinterpretation of the bits.
    if (base.is_complex() || view.is_complex()) {
      run_.AllowUntrackedError(EpsilonOfTensor(base));
    } else {
      run_.NoteUnstableDecision(kRoundedUp);
    }
    return real;
  }

 private:
  static bool IsAbsentOrCovered(const at::Tensor& tensor) {
    return !tensor.defined() || ShadowMemory::Covers(tensor);
  }

  void Read(const std::string& name, py::handle value) {
    if (name != "out") CollectTensors(value, call_.inputs);
    if (std::ranges::count(facts_.written, name) > 0) CollectTensors(value, call_.written);
    if (!family_.empty() && oracles::IsFactor(facts_.name, name)) CollectTensors(value, factors_);
    if (name == "dim" && PyLong_Check(value.ptr())) call_.dim = value.cast<std::int64_t>();
    if (name == "accumulate" || name == "reduce")
      call_.combines = PyObject_IsTrue(value.ptr()) == 1;
    if (name == "stable") call_.stable = PyObject_IsTrue(value.ptr()) == 1;
  }

  [[nodiscard]] bool IsWritten(const at::Tensor& tensor) const {
    return std::ranges::any_of(call_.written,
                               [&](const at::Tensor& t) { return t.is_same(tensor); });
  }

  [[nodiscard]] bool IsNeeded(int lane) const {
    if (lane == kRedrawn && facts_.is_seeded) return true;
    const auto matters = [&](const at::Tensor& tensor) {
      if (!tensor.defined()) return false;
      const bool rounds = lane < kUndefinedA && !facts_.is_seeded && EpsilonOfTensor(tensor) > 0;
      return rounds || memory_.Differs(tensor, lane);
    };
    return std::ranges::any_of(call_.inputs, matters) ||
           std::ranges::any_of(call_.written, matters);
  }

  void RewindGenerators() {
    if (generators_) run_.helpers_.attr("rewind")(generators_);
  }

  // The relative error that another order of accumulation may put on each term; 0 if none.
  double AccumulationError() {
    if (accumulation_error_) return *accumulation_error_;
    std::vector<at::Tensor> terms;
    double epsilon = 0;
    std::int64_t length = 1;
    if (Accumulates(facts_.name) || call_.combines) {
      for (const at::Tensor& input : call_.inputs) {
        if (EpsilonOfTensor(input) == 0) continue;
        terms.push_back(memory_.Read(input, kRoundedUp));
        // 16-bit values are accumulated in float32.
        epsilon = std::max(epsilon, std::min(EpsilonOfTensor(input), EpsilonOf(at::kFloat)));
        length = std::max(length, input.numel());
      }
    }
    const double growth = std::clamp(std::sqrt(static_cast<double>(length)) / 16, 1.0, 16.0);
    accumulation_error_ = oracles::AccumulateExactly(terms) ? 0 : epsilon * growth;
    return *accumulation_error_;
  }

  // How many bits of its mantissa the script lets a kernel cut this input down to; 0 if it may not.
  [[nodiscard]] int PermittedBits(const at::Tensor& input) const {
    const auto is_it = [&](const at::Tensor& factor) { return factor.is_same(input); };
    if (input.scalar_type() != at::kFloat || std::ranges::none_of(factors_, is_it)) return 0;
    const auto bits_for = [&](std::string_view family) {
      const std::string device = c10::DeviceTypeName(input.device().type(), /*lower_case=*/true);
      return oracles::MantissaBitsOf(TextOf(run_.helpers_.attr("permitted")(family, device)));
    };
    // A convolution or a recurrent layer may be computed by matrix products.
    const int own = bits_for(family_);
    return own > 0 ? own : bits_for("matmul");
  }

  py::object ToLane(py::handle value, int lane, bool widen) {
    if (IsSequence(value)) {
      py::list items;
      for (const py::handle item : value) items.append(ToLane(item, lane, widen));
      return std::move(items);
    }
    if (!IsTensor(value)) {
      return widen ? run_.helpers_.attr("widened")(value)
                   : py::reinterpret_borrow<py::object>(value);
    }
    const at::Tensor& tensor = TensorOf(value);
    at::Tensor values = IsWritten(tensor) ? memory_.Open(tensor, lane) : memory_.Read(tensor, lane);
    if (const int bits = IsRounded(lane) && !IsWritten(tensor) ? PermittedBits(tensor) : 0) {
      values = values.clone();
      run_.disturbances_[lane - kRoundedUp].Shorten(values, bits);
    }
    if (!widen) {
      at::Tensor narrow = values.to(tensor.scalar_type(), /*non_blocking=*/false, /*copy=*/true);
      if (IsWritten(tensor)) narrowed_.emplace_back(values, narrow);
      return ObjectOf(narrow);
    }
    if (IsRounded(lane) && EpsilonOfTensor(tensor) > 0 && !IsWritten(tensor) &&
        AccumulationError() > 0) {
      if (memory_.Differs(tensor, lane)) values = values.clone();
      run_.disturbances_[lane - kRoundedUp].Shake(values, AccumulationError());
    }
    return ObjectOf(values);
  }

  // Null if the operator fails on the lane's values.
  py::object RunLane(int lane) {
    // A random operator draws other numbers in another dtype, and some have no float64 kernel.
    for (const bool widen : {true, false}) {
      if (widen && facts_.is_seeded) continue;
      try {
        narrowed_.clear();
        py::dict kwargs;
        for (const auto& [name, value] : kwargs_) kwargs[name] = ToLane(value, lane, widen);
        const py::tuple args(ToLane(args_, lane, widen));
        RewindGenerators();
        if (lane == kRedrawn && generators_) run_.helpers_.attr("redraw")(generators_);
        py::object outcome = op_(*args, **kwargs);
        for (const auto& [wide, narrow] : narrowed_) oracles::Overwrite(wide, narrow);
        return outcome;
      } catch (const py::error_already_set& error) {
        if (!error.matches(PyExc_Exception)) throw;
      }
    }
    failed_[lane] = true;
    return {};
  }

  void Round(int lane, const at::Tensor& values, const at::Tensor& real, bool is_wide) {
    const double epsilon = EpsilonOfTensor(real);
    run_.coarsest_epsilon_ = std::max(run_.coarsest_epsilon_, epsilon);
    if (!IsRounded(lane) || epsilon == 0) return;
    oracles::Disturbance& disturbance = run_.disturbances_[lane - kRoundedUp];
    if (!is_wide) return disturbance.ShakeInexact(values, 2 * epsilon);
    disturbance.Round(values, real.scalar_type(),
                      std::max(1.0, accumulation_error_.value_or(0) / epsilon));
  }

  void Keep(int lane, const py::object& outcome, const py::object& real,
            const std::vector<at::Tensor>& results) {
    if (failed_[lane]) {
      for (const at::Tensor& tensor : call_.written) memory_.Forget(tensor);
      return run_.NoteUnstableDecision(lane);
    }
    if (outcome && !IsTensor(real) && !IsSequence(real)) CompareScalars(lane, outcome, real);
    for (const at::Tensor& tensor : call_.written) {
      if (!outcome || !ShadowMemory::Covers(tensor) || !memory_.Differs(tensor, lane)) continue;
      if (!facts_.is_seeded) Round(lane, memory_.Open(tensor, lane), tensor, /*is_wide=*/true);
      ForgetIfSmallAndUnchanged(tensor, lane);
    }
    // Floats made from integers or from nothing have no wider computation, yet they are rounded.
    if (!outcome && (!IsRounded(lane) || facts_.is_seeded)) return;
    const std::vector<at::Tensor> others = outcome ? TensorsIn(outcome) : results;
    for (std::size_t i = 0; i < results.size() && i < others.size(); ++i) {
      const at::Tensor& result = results[i];
      if (!ShadowMemory::Covers(result) || !others[i].defined() || IsWritten(result)) continue;
      if (!outcome && (EpsilonOfTensor(result) == 0 || IsExactFactory())) continue;
      if (others[i].sizes() != result.sizes()) {
        // Such as the count of nonzero elements. A workspace's size follows the dtype instead.
        if (i == 0) run_.NoteUnstableDecision(lane);
        continue;
      }
      const at::ScalarType wide = oracles::Widened(result.scalar_type());
      const at::Tensor values = others[i].to(wide, /*non_blocking=*/false, /*copy=*/!outcome);
      if (!facts_.is_seeded)
        Round(lane, values, result, outcome && others[i].scalar_type() == wide);
      memory_.Write(result, lane, values);
      ForgetIfSmallAndUnchanged(result, lane);
    }
  }

  [[nodiscard]] bool IsExactFactory() const {
    return facts_.name.starts_with("empty") || facts_.name.find("full") != std::string::npos ||
           facts_.name == "scalar_tensor" || facts_.name == "_to_copy";
  }

  void ForgetIfSmallAndUnchanged(const at::Tensor& tensor, int lane) {
    const bool is_float = EpsilonOfTensor(tensor) > 0;
    if (!is_float || lane >= kUndefinedA || tensor.storage().nbytes() < std::size_t{1} << 20) {
      memory_.ForgetIfUnchanged(tensor, lane);
    }
    if (is_float && IsRounded(lane) && memory_.Differs(tensor, lane)) run_.has_rounded_ = true;
  }

  void CompareScalars(int lane, const py::object& outcome, const py::object& real) {
    // What Python then computes in float64, compiled code may compute in the tensor's dtype.
    if (PyFloat_Check(real.ptr())) {
      run_.AllowUntrackedError(
          std::min(EpsilonOfTensor(call_.inputs.front()), EpsilonOf(at::kFloat)));
    }
    if (outcome.equal(real)) return;
    if (!PyFloat_Check(real.ptr())) return run_.NoteUnstableDecision(lane);
    const auto value = real.cast<double>();
    const double gap = std::abs(outcome.cast<double>() - value);
    if (std::isnan(value) && std::isnan(outcome.cast<double>())) return;
    if (lane >= kUndefinedA || !std::isfinite(gap)) return run_.NoteUnstableDecision(lane);
    run_.scalar_noise_ = std::max(run_.scalar_noise_, gap);
    run_.slack_ = std::max(run_.slack_, std::min(gap / std::abs(value), 1e-2));
  }

  void MarkUndefined(const std::vector<at::Tensor>& results) {
    if (!std::ranges::all_of(results, ShadowMemory::Covers)) return;
    const std::vector<at::Tensor> masks = oracles::UndefinedElements(call_, results);
    for (std::size_t i = 0; i < masks.size(); ++i) {
      if (!masks[i].defined()) continue;
      for (const int lane : {kUndefinedA, kUndefinedB}) {
        oracles::Scramble(call_, memory_.Open(results[i], lane), masks[i], lane - kUndefinedA);
      }
    }
  }

  ShadowRun& run_;
  ShadowMemory& memory_;
  const OperatorFacts& facts_;
  const py::object& op_;
  const py::tuple& args_;
  const py::dict& kwargs_;
  std::string_view family_;
  std::vector<at::Tensor> factors_;
  oracles::OperatorCall call_;
  py::object generators_;
  std::optional<double> accumulation_error_;
  std::vector<std::pair<at::Tensor, at::Tensor>> narrowed_;
  std::array<bool, kLanes> failed_{};
};

ShadowRun::ShadowRun(py::object helpers, std::uint64_t seed)
    : helpers_(std::move(helpers)), memory_(kLanes), disturbances_{{seed, 1}, {seed, -1}} {}

py::object ShadowRun::Dispatch(const py::object& op, const py::tuple& args,
                               const py::dict& kwargs) {
  auto known = facts_.find(op.ptr());
  if (known == facts_.end()) {
    auto facts = FromPython<OperatorFacts>(helpers_.attr("facts")(op));
    known = facts_.try_emplace(op.ptr(), op, std::move(facts)).first;
  }
  const OperatorFacts& facts = known->second.second;
  Call call(*this, facts, op, args, kwargs);
  if (facts.is_opaque) return call.RunUntracked();
  return facts.is_view ? call.RunView() : call.Run();
}

void ShadowRun::BeginEvent() {
  unstable_decision_ = oracles::Reason::kNone;
  coarsest_epsilon_ = slack_ = scalar_noise_ = 0;
  has_rounded_ = false;
}

void ShadowRun::NoteUnstableDecision(int lane) {
  // Random numbers are the weakest explanation, since they count only if the streams differ.
  if (unstable_decision_ == oracles::Reason::kNone ||
      unstable_decision_ == oracles::Reason::kRandom) {
    unstable_decision_ = lane == kRedrawn      ? oracles::Reason::kRandom
                         : lane >= kUndefinedA ? oracles::Reason::kUndefined
                                               : oracles::Reason::kRounding;
  }
}

void ShadowRun::AllowUntrackedError(double epsilon) {
  slack_ = std::max(slack_, std::sqrt(epsilon) / 32);
}

double ShadowRun::FloatTolerance(double size) const {
  // `tolist` reads values without any operator, so there is no telling which tensor they came from.
  const double unseen = has_rounded_ ? std::sqrt(coarsest_epsilon_) / 32 : 0;
  return 8 * (scalar_noise_ + (size * std::max(slack_, unseen)));
}

oracles::Alternatives ShadowRun::AlternativesOf(const at::Tensor& tensor) const {
  oracles::Alternatives alternatives{.rerun = tensor,
                                     .exact = memory_.Read(tensor, kExact),
                                     .coarsest_epsilon = coarsest_epsilon_,
                                     .slack = slack_};
  for (int lane = kRoundedUp; lane < kLanes; ++lane) {
    if (!memory_.Differs(tensor, lane)) continue;
    at::Tensor values = memory_.Read(tensor, lane);
    if (lane == kRedrawn) {
      alternatives.redrawn = std::move(values);
    } else {
      (IsRounded(lane) ? alternatives.rounded : alternatives.undefined)
          .push_back(std::move(values));
    }
  }
  return alternatives;
}

}  // namespace branchsmith::worker
