#include "harness/worker/native/tracing/line_watch.h"

#include <algorithm>
#include <utility>

namespace branchsmith::worker {
namespace {

// Not passed to PyEval_SetTrace as its object, which the script would see in sys.gettrace().
thread_local LineWatch* current_line_watch = nullptr;

}  // namespace

LineWatch::LineWatch(py::object is_user_file, std::string script,
                     const std::vector<int>& marked_lines)
    : is_user_file_(std::move(is_user_file)),
      files_{std::move(script)},
      marked_lines_(marked_lines.begin(), marked_lines.end()) {}

void LineWatch::Start(int event) {
  event_ = event;
  stack_.clear();
  current_line_watch = this;
  previous_tracer_ = py::module_::import("sys").attr("gettrace")();
  PyEval_SetTrace(Trace, nullptr);
}

void LineWatch::Stop() { py::module_::import("sys").attr("settrace")(previous_tracer_); }

std::vector<oracles::MarkReached> LineWatch::Marks() const {
  std::vector<oracles::MarkReached> marks;
  marks.reserve(marks_.size());
  for (const auto& [place, frames] : marks_) marks.push_back({place.first, place.second, frames});
  return marks;
}

std::vector<Jump> LineWatch::TakeJumps() {
  std::vector<Jump> jumps;
  for (const auto& [file, from, to] : std::exchange(jumps_, {}))
    jumps.push_back({files_[file], from, to});
  return jumps;
}

int LineWatch::Trace(PyObject* /*self*/, PyFrameObject* frame, int what, PyObject* /*argument*/) {
  LineWatch& watch = *current_line_watch;
  if (what == PyTrace_CALL) {
    try {
      watch.stack_.push_back({watch.FileOf(frame)});
    } catch (py::error_already_set& error) {
      error.restore();
      return -1;
    }
  } else if (what == PyTrace_LINE && !watch.stack_.empty()) {
    watch.Move(PyFrame_GetLineNumber(frame));
  } else if (what == PyTrace_RETURN && !watch.stack_.empty()) {
    watch.Move(0);
    watch.stack_.pop_back();
  }
  return 0;
}

int LineWatch::FileOf(PyFrameObject* frame) {
  PyCodeObject* const code = PyFrame_GetCode(frame);
  const auto name = py::reinterpret_borrow<py::object>(code->co_filename);
  Py_DECREF(code);
  const auto [entry, is_new] = file_by_name_.try_emplace(name.ptr(), name, -1);
  if (is_new && is_user_file_(name).cast<bool>()) {
    const std::string path = TextOf(name);
    if (std::ranges::count(files_, path) == 0) files_.push_back(path);
    entry->second.second = static_cast<int>(std::ranges::find(files_, path) - files_.begin());
  }
  return entry->second.second;
}

void LineWatch::Move(int line) {
  Running& running = stack_.back();
  if (running.file < 0) return;
  jumps_.emplace(running.file, std::exchange(running.line, line), line);
  if (running.file == 0 && marked_lines_.contains(line)) {
    marks_[{event_, line}] += static_cast<int>(stack_.size());
  }
}

}  // namespace branchsmith::worker
