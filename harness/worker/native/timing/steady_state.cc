#include "harness/worker/native/timing/steady_state.h"

#include <ATen/record_function.h>
#include <dlfcn.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <deque>
#include <exception>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "harness/worker/native/timing/instructions.h"

namespace branchsmith::worker {
namespace {

using Clock = std::chrono::steady_clock;

constexpr double kSecondsPerFunction = 0.4;
constexpr double kShortestBatch = 0.0015;
constexpr int kFewestBatches = 7;

// Global, because a RecordFunction callback cannot capture anything.
thread_local Clock::time_point look_up_start;
thread_local Clock::duration in_look_ups;

bool IsLookUp(const at::RecordFunction& range) {
  return std::string_view(range.name()) == "TorchDynamo Cache Lookup";
}

at::CallbackHandle WatchLookUps() {
  const auto enter = [](const at::RecordFunction& range) -> std::unique_ptr<at::ObserverContext> {
    if (IsLookUp(range)) look_up_start = Clock::now();
    return nullptr;
  };
  const auto leave = [](const at::RecordFunction& range, at::ObserverContext*) {
    const Clock::time_point now = Clock::now();
    if (IsLookUp(range)) in_look_ups += now - look_up_start;
  };
  return at::addThreadLocalCallback(at::RecordFunctionCallback(enter, leave));
}

class PythonCall : public timer::Subject {
 public:
  PythonCall(const py::tuple& parts, py::object gpu_stopwatch, std::exception_ptr& failure)
      : name_(TextOf(parts[0])),
        prepare_(parts[1]),
        run_(parts[2]),
        gpu_stopwatch_(std::move(gpu_stopwatch)),
        failure_(failure) {}

  [[nodiscard]] const char* Name() const override { return name_.c_str(); }
  [[nodiscard]] bool Prepares() const override { return !prepare_.is_none(); }

  void BeginBatch() override {
    // Another subject has had the caches.
    if (Prepares()) Prepare();
    Run();
    if (name_ == "guards") watch_ = WatchLookUps();
    in_look_ups = {};
    gpu_seconds_ = 0;
    uncounted_ = InstructionsSoFar();
  }

  void Prepare() override {
    const double before = InstructionsSoFar();
    Call(prepare_);
    uncounted_ += InstructionsSoFar() - before;
  }

  bool Run() override {
    if (gpu_stopwatch_.is_none()) return Call(run_);
    return Call(gpu_stopwatch_.attr("start")) && Call(run_) &&
           Call([&] { gpu_seconds_ += gpu_stopwatch_.attr("stop")().cast<double>(); });
  }

  timer::Tally EndBatch() override {
    if (name_ == "guards") at::removeCallback(watch_);
    return {InstructionsSoFar() - uncounted_, std::chrono::duration<double>(in_look_ups).count(),
            gpu_seconds_};
  }

 private:
  bool Call(const auto& function) {
    if (failure_) return false;
    try {
      function();
    } catch (...) {
      failure_ = std::current_exception();
    }
    return !failure_;
  }

  std::string name_;
  py::object prepare_;
  py::object run_;
  py::object gpu_stopwatch_;
  std::exception_ptr& failure_;
  at::CallbackHandle watch_ = 0;
  double uncounted_ = 0;
  double gpu_seconds_ = 0;
};

}  // namespace

timer::Timer& LoadTimer(const std::string& library) {
  // Apart from the interpreter's libraries, whose libstdc++ may be older than the one it needs.
  void* const handle = dlmopen(LM_ID_NEWLM, library.c_str(), RTLD_NOW);
  if (handle == nullptr) throw std::runtime_error(dlerror());
  // Its own libc points at the interpreter's environment, which moves when a variable is added.
  reinterpret_cast<decltype(&clearenv)>(dlsym(handle, "clearenv"))();
  return *reinterpret_cast<decltype(&branchsmith_timer)>(dlsym(handle, "branchsmith_timer"))();
}

std::string TimeCalls(timer::Timer& timer, const py::list& subjects,
                      const py::object& gpu_stopwatch) {
  std::exception_ptr failure;
  std::deque<PythonCall> calls;
  std::vector<timer::Subject*> pointers;
  double round = kShortestBatch;
  for (const py::handle parts : subjects) {
    PythonCall& call = calls.emplace_back(parts.cast<py::tuple>(), gpu_stopwatch, failure);
    pointers.push_back(&call);
    const Clock::time_point start = Clock::now();
    call.BeginBatch();
    call.EndBatch();
    round += kShortestBatch + (2 * std::chrono::duration<double>(Clock::now() - start).count());
  }
  const int batches = std::max(kFewestBatches, static_cast<int>(kSecondsPerFunction / round));
  std::string json = failure ? "" : timer.Time(pointers.data(), pointers.size(), batches);
  if (failure) std::rethrow_exception(failure);
  return json;
}

}  // namespace branchsmith::worker
