// The extension's Python face; _native.pyi has its types.
#include <ATen/ThreadLocalState.h>
#include <pybind11/pybind11.h>
#include <torch/csrc/autograd/python_variable.h>

#include <memory>
#include <utility>

#include "harness/explore/explorer.h"
#include "harness/worker/native/observers/comparer.h"
#include "harness/worker/native/observers/judge.h"
#include "harness/worker/native/observers/recorder.h"
#include "harness/worker/native/snapshots/stable_hashes.h"
#include "harness/worker/native/timing/peak_memory.h"
#include "harness/worker/native/timing/phase_clock.h"
#include "harness/worker/native/timing/steady_state.h"
#include "harness/worker/native/tracing/fallback_watch.h"
#include "harness/worker/native/tracing/guarded_memory.h"
#include "harness/worker/native/tracing/line_coverage.h"
#include "harness/worker/native/tracing/line_watch.h"
#include "harness/worker/native/tracing/operator_watch.h"
#include "oracles/tensors/values.h"

namespace branchsmith::worker {

bool IsTensor(py::handle object) {
  // Not isinstance, which asks the object for its `__class__`.
  return PyObject_TypeCheck(object.ptr(), reinterpret_cast<PyTypeObject*>(THPVariableClass)) != 0;
}

const at::Tensor& TensorOf(py::handle object) { return THPVariable_Unpack(object.ptr()); }

py::object ObjectOf(const at::Tensor& tensor) {
  return py::reinterpret_steal<py::object>(THPVariable_Wrap(tensor));
}

namespace {

using Strings = std::vector<std::string>;

std::vector<Root> RootsOf(const py::list& entries) {
  std::vector<Root> roots;
  for (const py::handle entry : entries) {
    const auto root = py::reinterpret_borrow<py::tuple>(entry);
    roots.push_back({TextOf(root[0]), TextOf(root[1]), root[2].cast<oracles::Region>(), root[3]});
  }
  return roots;
}

py::tuple TupleOf(const Instructions& instructions) {
  py::list assignments;
  for (const auto& [access, value] : instructions.assignments) {
    assignments.append(py::make_tuple(ToPython(access), value));
  }
  py::list streams;
  for (const std::string& state : instructions.streams) streams.append(py::bytes(state));
  return py::make_tuple(assignments, streams, instructions.stop);
}

// Stands in for a compiled graph. Being native, it adds no frame for Dynamo to look at.
struct CountedGraph {
  OperatorWatch* watch;
  py::object graph;

  py::object operator()(const py::args& args, const py::kwargs& kwargs) const {
    watch->InGraph(true);
    const auto leave = [](OperatorWatch* left) { left->InGraph(false); };
    const std::unique_ptr<OperatorWatch, decltype(leave)> inside(watch, leave);
    return graph(*args, **kwargs);
  }
};

using Promises = std::vector<oracles::Promises>;

void BindObservers(py::module_& module) {
  using oracles::Kind;
  using oracles::Region;
  py::enum_<Kind>(module, "Kind")
      .value("ATOM", Kind::kAtom)
      .value("TUPLE", Kind::kTuple)
      .value("ORDERED", Kind::kOrdered)
      .value("SCOPE", Kind::kScope)
      .value("ITERATOR", Kind::kIterator)
      .value("SKIPPED", Kind::kSkipped);
  py::enum_<Region>(module, "Region")
      .value("RESULT", Region::kResult)
      .value("GRADIENT", Region::kGradient)
      .value("ARGUMENT", Region::kArgument)
      .value("STATE", Region::kState)
      .value("TORCH_STATE", Region::kTorchState);
  py::class_<ShadowRun>(module, "ShadowRun")
      .def(py::init(
          [](py::object helpers, std::uint64_t seed, py::handle nudge, py::handle reading) {
            return std::make_unique<ShadowRun>(std::move(helpers), seed,
                                               FromPython<oracles::Nudge>(nudge),
                                               FromPython<oracles::DrawReading>(reading));
          }))
      .def("dispatch", &ShadowRun::Dispatch)
      .def("read",
           [](ShadowRun& self, py::handle tensor) { return ObjectOf(self.Read(TensorOf(tensor))); })
      .def("bound_of",
           [](const ShadowRun& self, py::handle tensor) {
             const oracles::Unobserved unobserved;
             const oracles::Bound bound = Copied(Folded(self.BoundOf(TensorOf(tensor))));
             const at::Tensor zeros = bound.center.new_zeros(bound.center.sizes());
             return py::make_tuple(ObjectOf(bound.center.contiguous()),
                                   ObjectOf(oracles::Added(zeros, bound.radius)));
           })
      .def("receive",
           [](ShadowRun& self, py::handle tensor, py::handle center, py::handle radius,
              const py::list& sources, int summed_ranks) {
             oracles::Tensors tensors;
             for (const py::handle source : sources) tensors.push_back(TensorOf(source));
             self.Receive(TensorOf(tensor), TensorOf(center), TensorOf(radius), tensors,
                          summed_ranks);
           })
      .def("share", [](ShadowRun& self, py::handle tensor) { self.Share(TensorOf(tensor)); });
  py::class_<Observer>(module, "Observer")
      .def("begin",
           [](Observer& self, py::handle site, const py::list& roots) {
             return TupleOf(self.Begin(FromPython<oracles::Site>(site), RootsOf(roots)));
           })
      .def("end",
           [](Observer& self, const py::list& roots, py::handle raised, py::handle operations,
              py::handle streams) {
             return TupleOf(self.End(RootsOf(roots), FromPython<oracles::Raised>(raised),
                                     FromPython<std::vector<oracles::OperationCount>>(operations),
                                     FromPython<Strings>(streams)));
           })
      .def("before_backend",
           [](Observer& self, const py::list& roots) { self.BeforeBackend(RootsOf(roots)); })
      .def("after_backend",
           [](Observer& self, const py::list& roots) { self.AfterBackend(RootsOf(roots)); })
      .def("note_expired",
           [](Observer& self, py::handle storages) {
             self.NoteExpired(FromPython<std::vector<std::uintptr_t>>(storages));
           })
      .def("note_compilation", &Observer::NoteCompilation)
      .def("fingerprint", &Observer::fingerprint)
      .def("judgement", [](const Observer& self) { return ToPython(self.judgement()); });
  py::class_<Recorder, Observer>(module, "Recorder").def(py::init<std::string>());
  py::class_<Comparer, Observer>(module, "Comparer")
      .def(py::init([](const std::string& trace, const std::string& candidates, py::handle promises,
                       py::handle settings) {
        return std::make_unique<Comparer>(trace, candidates, FromPython<Promises>(promises),
                                          FromPython<ComparerSettings>(settings));
      }))
      .def("note_lost_write", &Comparer::NoteLostWrite);
  py::class_<Rerun, Observer>(module, "Rerun")
      .def("needs_shadow", &Rerun::NeedsShadow)
      .def("separate_calls", &Rerun::SeparateCalls);
  py::class_<Judge, Rerun>(module, "Judge")
      .def(py::init([](const std::string& trace, const std::string& candidates, py::handle promises,
                       ShadowRun* shadow, py::handle settings) {
             return std::make_unique<Judge>(trace, candidates, FromPython<Promises>(promises),
                                            shadow, FromPython<JudgeSettings>(settings));
           }),
           py::keep_alive<1, 5>());
  py::class_<NudgedRun, Rerun>(module, "NudgedRun")
      .def(py::init([](const std::string& trace, const std::string& candidates, py::handle promises,
                       ShadowRun* shadow, const std::string& output) {
             return std::make_unique<NudgedRun>(trace, candidates, FromPython<Promises>(promises),
                                                shadow, output);
           }),
           py::keep_alive<1, 5>());
}

void BindWatches(py::module_& module) {
  module.def("guard_memory", &GuardMemory);
  module.def("take_overrun", &TakeOverrun);
  py::class_<OperatorWatch>(module, "OperatorWatch")
      .def(py::init<py::object, bool>())
      .def("start", &OperatorWatch::Start)
      .def("stop", [](OperatorWatch& self) { return ToPython(self.Stop()); })
      .def("outside_graphs", &OperatorWatch::outside_graphs)
      .def("take_readings", [](OperatorWatch& self) { return ToPython(self.TakeReadings()); })
      .def("compiling", &OperatorWatch::Compiling);
  py::class_<CountedGraph>(module, "CountedGraph")
      .def(py::init<OperatorWatch*, py::object>(), py::keep_alive<1, 2>())
      .def("__call__", &CountedGraph::operator());
  py::class_<FallbackWatch>(module, "FallbackWatch")
      .def(py::init<py::object>())
      .def("__call__", &FallbackWatch::operator())
      .def("has_run", &FallbackWatch::has_run)
      .def("has_own_work", &FallbackWatch::has_own_work)
      .def("kernels", [](const FallbackWatch& self) { return ToPython(self.kernels()); });
  py::class_<LineCoverage>(module, "LineCoverage")
      .def(py::init<py::object, py::object, const py::buffer&>(), py::keep_alive<1, 4>())
      .def("__call__", &LineCoverage::OnLine)
      .def("start", &LineCoverage::Start)
      .def("take", [](LineCoverage& self) { return ToPython(self.Take()); });
  py::class_<LineWatch>(module, "LineWatch")
      .def(py::init([](py::object is_user_file, py::handle script, py::handle marked_lines) {
        return std::make_unique<LineWatch>(std::move(is_user_file), TextOf(script),
                                           FromPython<std::vector<int>>(marked_lines));
      }))
      .def("start", &LineWatch::Start)
      .def("stop", &LineWatch::Stop)
      .def("marks", [](const LineWatch& self) { return ToPython(self.Marks()); })
      .def("take_jumps", [](LineWatch& self) { return ToPython(self.TakeJumps()); });
}

void BindTiming(py::module_& module) {
  py::class_<timer::Timer, std::unique_ptr<timer::Timer, py::nodelete>>(module, "Timer")
      .def(py::init([](const std::string& library) { return &LoadTimer(library); }))
      .def("time", TimeCalls);
  py::class_<PhaseClock>(module, "PhaseClock")
      .def(py::init<timer::Timer&>())
      .def("enter", &PhaseClock::Enter)
      .def("leave", &PhaseClock::Leave)
      .def("costs_of", [](const PhaseClock& self,
                          const std::string& function) { return ToPython(self.CostsOf(function)); })
      .def("yardstick_of", &PhaseClock::YardstickOf);
  py::class_<at::ThreadLocalState>(module, "ThreadState", py::module_local())
      .def(py::init<>())
      .def("run", [](const at::ThreadLocalState& state, const py::object& call) {
        const at::ThreadLocalStateGuard guard(state);
        return call();
      });
  module.def("peak_bytes", PeakBytes);
}

py::object Explore(py::handle inputs, py::handle reached, const py::object& attempt,
                   double seconds) {
  return ToPython(explore::Explore(
      FromPython<std::vector<explore::Input>>(inputs),
      FromPython<std::vector<explore::Outcome>>(reached),
      [&](const std::string& variant) { return FromPython<explore::Attempt>(attempt(variant)); },
      seconds));
}

py::bytes BytesOfTensor(py::handle tensor) {
  const oracles::Unobserved unobserved;
  return std::string(oracles::BytesOf(oracles::Packed(TensorOf(tensor))));
}

}  // namespace
}  // namespace branchsmith::worker

PYBIND11_MODULE(_native, module) {  // NOLINT(misc-use-anonymous-namespace)
  branchsmith::worker::BindObservers(module);
  branchsmith::worker::BindWatches(module);
  branchsmith::worker::BindTiming(module);
  module.def("explore", branchsmith::worker::Explore);
  module.def("hash_by_number", branchsmith::worker::HashByNumber);
  module.def("hash_scripts_functions_by_number", branchsmith::worker::HashScriptsFunctionsByNumber);
  module.def("number_now", branchsmith::worker::NumberNow);
  module.def("number_from", branchsmith::worker::NumberFrom);
  module.def("bytes_of", branchsmith::worker::BytesOfTensor);
}
