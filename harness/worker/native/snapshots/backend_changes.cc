#include "harness/worker/native/snapshots/backend_changes.h"

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>
#include <utility>

#include "harness/worker/native/snapshots/atoms.h"

namespace branchsmith::worker {
namespace {

// Equal for one object, and for equal atoms.
std::pair<PyObject*, std::string> IdentityOf(py::handle object) {
  const std::optional<std::string> text = AtomText(object);
  return {text ? nullptr : object.ptr(), text.value_or("")};
}

auto ChildNodes(const oracles::Node& node) {
  return std::views::iota(node.first_child, node.first_child + node.child_count);
}

bool IsMutable(const oracles::Node& node) {
  return node.kind == oracles::Kind::kOrdered || node.kind == oracles::Kind::kScope;
}

// Such a member is known by its value, since its label changes when another is put before it.
bool IsItemOfSequence(py::handle owner, const oracles::Node& member) {
  return member.label.starts_with('[') && !PyDict_Check(owner.ptr());
}

}  // namespace

std::vector<BackendChanges::Change> BackendChanges::ChangedMembers(const Outline& before,
                                                                   int old_owner,
                                                                   const Outline& after,
                                                                   int owner) {
  const py::handle object = after.objects[owner];
  std::map<std::string, int> old_members;
  std::map<std::pair<PyObject*, std::string>, int> old_items;
  for (const int child : ChildNodes(before.snapshot.nodes[old_owner])) {
    const oracles::Node& node = before.snapshot.nodes[child];
    if (!IsItemOfSequence(object, node)) {
      old_members[node.label] = child;
    } else if (node.displaced.empty()) {
      ++old_items[IdentityOf(before.objects[child])];
    }
  }
  std::vector<Change> changes;
  for (const int child : ChildNodes(after.snapshot.nodes[owner])) {
    const oracles::Node& node = after.snapshot.nodes[child];
    const py::object& value = after.objects[child];
    const auto old = old_members.find(node.label);
    if (IsItemOfSequence(object, node)) {
      if (old_items[IdentityOf(value)]-- <= 0)
        changes.push_back({node.label, value, oracles::kInsertedItem});
    } else if (old == old_members.end()) {
      changes.push_back({node.label, value, oracles::kAddedMember});
    } else if (const oracles::Node& was = before.snapshot.nodes[old->second];
               !was.displaced.empty()) {
      changes.push_back({node.label, value, was.displaced});
    } else if (IdentityOf(before.objects[old->second]) != IdentityOf(value)) {
      const int original = before.snapshot.Resolve(old->second);
      changes.push_back({node.label, value, oracles::GistOf(before.snapshot.nodes[original])});
    }
  }
  return changes;
}

void BackendChanges::Note(const Outline& before, const Outline& after) {
  std::unordered_map<PyObject*, int> old_nodes;
  for (int node = 0; node < std::ssize(before.objects); ++node) {
    if (IsMutable(before.snapshot.nodes[node])) old_nodes[before.objects[node].ptr()] = node;
  }
  for (int node = 0; node < std::ssize(after.objects); ++node) {
    const py::object& object = after.objects[node];
    const auto old = old_nodes.find(object.ptr());
    if (old == old_nodes.end() || !IsMutable(after.snapshot.nodes[node])) continue;
    std::vector<Change> changes = ChangedMembers(before, old->second, after, node);
    if (changes.empty()) {
      owners_.erase(object.ptr());
      continue;
    }
    const bool is_weak = PyType_SUPPORTS_WEAKREFS(Py_TYPE(object.ptr())) != 0;
    owners_[object.ptr()] = {is_weak ? py::weakref(py::handle(object)) : object, is_weak,
                             std::move(changes)};
  }
}

void BackendChanges::Mark(py::handle owner, int first_child, std::vector<oracles::Node>& nodes,
                          const std::vector<py::object>& objects) const {
  const auto found = owners_.find(owner.ptr());
  if (found == owners_.end() || !found->second.Is(owner)) return;
  const auto children = std::views::iota(first_child, static_cast<int>(nodes.size()));
  for (const Change& change : found->second.changes) {
    const auto identity = IdentityOf(change.value);
    const auto holds_it = [&](int child) {
      return nodes[child].displaced.empty() && IdentityOf(objects[child]) == identity;
    };
    auto place = std::ranges::find_if(
        children, [&](int child) { return nodes[child].label == change.label && holds_it(child); });
    if (place == children.end() && change.displaced == oracles::kInsertedItem)
      place = std::ranges::find_if(children, holds_it);
    if (place != children.end()) nodes[*place].displaced = change.displaced;
  }
}

}  // namespace branchsmith::worker
