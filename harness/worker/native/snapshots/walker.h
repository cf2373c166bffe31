// Takes a snapshot of Python objects. Numbers, text, the plain containers and tensors are read
// here; the package `contents` says what is inside everything else.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "harness/worker/native/python.h"
#include "harness/worker/native/snapshots/backend_changes.h"
#include "harness/worker/native/snapshots/storage_serials.h"
#include "harness/worker/native/snapshots/value_hashes.h"
#include "oracles/trace/event.h"
#include "oracles/trace/snapshot.h"

namespace branchsmith::worker {

struct Root {
  std::string label;
  std::string access;
  oracles::Region region = oracles::Region::kState;
  py::object object;
  at::Tensor gradient_of;  // if defined, the root is this tensor's gradient instead of `object`
};

// A snapshot together with the live tensors behind it.
struct LiveSnapshot {
  oracles::Snapshot snapshot;
  std::vector<at::Tensor> tensors;     // as in the snapshot
  std::vector<bool> is_parameter;      // likewise
  std::map<int, at::Tensor> owners;    // of the gradient at each of these nodes
  std::map<int, at::Tensor> wrappers;  // tensors that are read as their parts, such as a DTensor
  std::vector<std::string> left_out;   // what was not compared, in words
  std::vector<int> invalidated;        // the nodes of tensors that torch refuses to read
  std::uint64_t fingerprint = 0;       // if equal for two calls, no guard should tell them apart

  [[nodiscard]] const at::Tensor& TensorAt(int node) const {
    return tensors[snapshot.nodes[node].link];
  }
};

class Walker {
 public:
  Walker(py::object contents, StorageSerials& serials)
      : contents_(std::move(contents)), serials_(serials) {}

  // Before an event. Remembers which object each node is.
  LiveSnapshot WalkBefore(const std::vector<Root>& roots, oracles::SnapshotLimits limits);
  // After it. Fills in Node::origin, and lets go of the objects.
  LiveSnapshot WalkAfter(const std::vector<Root>& roots, oracles::SnapshotLimits limits);

  // These two surround the work of a backend that can reach the script's objects.
  void BeforeBackend(const std::vector<Root>& roots, oracles::SnapshotLimits limits);
  void AfterBackend(const std::vector<Root>& roots, oracles::SnapshotLimits limits);

 private:
  class Walk;
  enum class Purpose : std::uint8_t { kBefore, kAfter, kOutline };
  struct Origin {
    int node;
    py::object reference;  // weak if the object allows it, so that it dies when it would have
    bool is_weak;
  };

  py::object contents_;
  StorageSerials& serials_;
  ParameterHashes parameter_hashes_;
  std::unordered_map<PyObject*, Origin> origins_;
  Outline before_backend_;
  BackendChanges backend_changes_;
};

}  // namespace branchsmith::worker
