// Follows the lines that an eager call runs in the user's files.
#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "harness/worker/native/python.h"
#include "oracles/trace/capture.h"

namespace branchsmith::worker {

// Control went from one line to another within a frame; `to` is 0 for leaving it.
struct Jump {
  std::string file;
  int from = 0;
  int to = 0;
  BRANCHSMITH_FIELDS(file, from, to)
};

class LineWatch {
 public:
  LineWatch(py::object is_user_file, std::string script, const std::vector<int>& marked_lines);

  void Start(int event);
  void Stop();
  [[nodiscard]] std::vector<oracles::MarkReached> Marks() const;
  std::vector<Jump> TakeJumps();

 private:
  struct Running {
    int file;  // negative outside the user's files
    int line = 0;
  };

  static int Trace(PyObject* self, PyFrameObject* frame, int what, PyObject* argument);
  int FileOf(PyFrameObject* frame);
  void Move(int line);

  py::object is_user_file_;
  std::vector<std::string> files_;  // the script first
  std::unordered_map<PyObject*, std::pair<py::object, int>> file_by_name_;
  std::set<int> marked_lines_;
  py::object previous_tracer_;
  int event_ = 0;
  std::vector<Running> stack_;
  std::map<std::pair<int, int>, int> marks_;
  std::set<std::tuple<int, int, int>> jumps_;
};

}  // namespace branchsmith::worker
