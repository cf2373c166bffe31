// What the user's own backend has stored in the script's objects while it compiled, such as a count
// of its compilations. The eager run has no backend, so it lacks all of that.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "harness/worker/native/python.h"
#include "oracles/trace/snapshot.h"

namespace branchsmith::worker {

// A snapshot without tensors' values, and the object at each of its nodes.
struct Outline {
  oracles::Snapshot snapshot;
  std::vector<py::object> objects;
};

class BackendChanges {
 public:
  // Takes the outlines from just before the backend was called and just after it returned.
  void Note(const Outline& before, const Outline& after);

  // Sets Node::displaced for those of the last `nodes`, from `first_child` on, which are members of
  // `owner` that still hold what the backend stored. `objects` has the object at each node.
  void Mark(py::handle owner, int first_child, std::vector<oracles::Node>& nodes,
            const std::vector<py::object>& objects) const;

 private:
  struct Change {
    std::string label;
    py::object value;
    std::string displaced;
  };
  struct Owner {
    py::object reference;  // weak if the object allows it, so that it dies when it would have
    bool is_weak = false;
    std::vector<Change> changes;

    [[nodiscard]] bool Is(py::handle object) const { return !is_weak || reference().is(object); }
  };

  static std::vector<Change> ChangedMembers(const Outline& before, int old_owner,
                                            const Outline& after, int owner);

  std::unordered_map<PyObject*, Owner> owners_;
};

}  // namespace branchsmith::worker
