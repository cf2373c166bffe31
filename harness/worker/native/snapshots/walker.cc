#include "harness/worker/native/snapshots/walker.h"

#include <c10/util/hash.h>

#include <utility>

#include "harness/worker/native/snapshots/atoms.h"
#include "oracles/tensors/values.h"

namespace branchsmith::worker {

using oracles::Kind;
using oracles::Node;
using oracles::Region;

class Walker::Walk {
 public:
  Walk(Walker& walker, oracles::SnapshotLimits limits, Purpose purpose)
      : walker_(walker), limits_(limits), purpose_(purpose) {}

  LiveSnapshot Run(const std::vector<Root>& roots) && {
    VisitAll(roots);
    live_.fingerprint = live_.left_out.empty() ? fingerprint_ : 0;
    return std::move(live_);
  }

  Outline RunForOutline(const std::vector<Root>& roots) && {
    VisitAll(roots);
    return {std::move(live_.snapshot), std::move(objects_)};
  }

 private:
  static constexpr std::size_t kNamedOmissions = 32;
  // By the names in its functions, a call reaches all of a large package, though it runs little.
  static constexpr int kScopesPerPackage = 200;

  void VisitAll(const std::vector<Root>& roots) {
    for (const Root& root : roots) {
      if (root.gradient_of.defined()) {
        AddGradient(root.label, root.access, root.gradient_of);
      } else {
        Add(root.label, root.access, root.object).region = root.region;
        in_result_.back() = root.region == Region::kResult;
      }
    }
    live_.snapshot.root_count = Size();
    for (current_ = 0; current_ < Size(); ++current_) {
      const int first_child = Size();
      Visit(py::object(objects_[current_]));
      walker_.backend_changes_.Mark(objects_[current_], first_child, live_.snapshot.nodes,
                                    objects_);
      (in_result_[current_] ? result_nodes_ : other_nodes_) += Size() - first_child;
      Node& node = Current();
      node.first_child = first_child;
      node.child_count = Size() - first_child;
      Mix(c10::get_hash(node.label, node.type, node.text, node.link, node.child_count));
    }
  }

  [[nodiscard]] bool IsFull() const {
    return in_result_[current_] ? result_nodes_ >= limits_.results.nodes
                                : other_nodes_ >= limits_.others.nodes;
  }

  // For an object that was first met elsewhere, and turns out to be part of the result.
  void CountAsResult(int root) {
    for (std::vector<int> pending{root}; !pending.empty();) {
      const int index = pending.back();
      pending.pop_back();
      if (in_result_[index]) continue;
      in_result_[index] = true;
      const Node& node = live_.snapshot.nodes[index];
      if (node.kind == Kind::kAlias) pending.push_back(node.link);
      for (int i = 0; i < node.child_count; ++i) pending.push_back(node.first_child + i);
    }
  }

  [[nodiscard]] int Size() const { return static_cast<int>(live_.snapshot.nodes.size()); }
  Node& Current() { return live_.snapshot.nodes[current_]; }
  void Mix(std::uint64_t value) { fingerprint_ = c10::hash_combine(fingerprint_, value); }
  void MixAddress(py::handle object) { Mix(reinterpret_cast<std::uintptr_t>(object.ptr())); }

  Node& Add(std::string label, std::string access, py::object object) {
    const Region region = current_ < 0 ? Region::kState : Current().region;
    objects_.push_back(std::move(object));
    stand_ins_.push_back(false);
    in_result_.push_back(current_ >= 0 && in_result_[current_]);
    return live_.snapshot.nodes.emplace_back(Node{.region = region,
                                                  .parent = current_,
                                                  .label = std::move(label),
                                                  .access = std::move(access)});
  }

  void AddGradient(const std::string& label, const std::string& access, const at::Tensor& owner) {
    live_.owners[Size()] = owner;
    Add(label, access, ObjectOf(owner.grad())).region = Region::kGradient;
  }

  void AddGradientIfLeaf(const at::Tensor& tensor) {
    if (tensor.requires_grad() && tensor.is_leaf() && Current().region != Region::kGradient)
      AddGradient(".grad", "", tensor);
  }

  void LeaveOut(const std::string& what) {
    if (live_.left_out.size() == kNamedOmissions) return;
    live_.left_out.push_back(live_.snapshot.Path(current_) + ": " + what);
  }

  // False if the object was met before, in which case the node becomes an alias.
  bool MarkVisited(py::handle object) {
    const auto [first, is_new] = seen_.try_emplace(object.ptr(), current_);
    if (is_new) return true;
    Current().kind = Kind::kAlias;
    Current().link = first->second;
    if (in_result_[current_]) CountAsResult(first->second);
    return false;
  }

  void Visit(const py::object& object) {
    PyObject* const raw = object.ptr();
    Current().type = Py_TYPE(raw)->tp_name;
    if (std::optional<std::string> text = AtomText(object)) {
      Current().kind = PyFloat_CheckExact(raw) ? Kind::kFloat : Kind::kAtom;
      Current().text = *std::move(text);
    } else if (!Current().displaced.empty() ||
               (purpose_ == Purpose::kOutline && IsTensor(object))) {
      // What a backend keeps, such as graphs and fake tensors, has no counterpart in the eager run.
      Current().kind = Kind::kSkipped;
    } else if (seen_.contains(raw)) {
      MarkVisited(object);
    } else if (IsTensor(object) && oracles::IsPlain(TensorOf(object))) {
      VisitTensor(object);
    } else if (IsTensor(object) && oracles::IsInvalidated(TensorOf(object))) {
      Current().kind = Kind::kSkipped;
      live_.invalidated.push_back(current_);
    } else if (IsFull()) {
      Current().kind = Kind::kSkipped;
      if (std::exchange(has_room_, false)) {
        live_.left_out.emplace_back("the deepest part of a very large graph of objects");
      }
    } else if (const std::string package = PackageOf(object);
               !package.empty() && scopes_[package] >= kScopesPerPackage) {
      Current().kind = Kind::kSkipped;
      if (scopes_[package]++ == kScopesPerPackage)
        live_.left_out.push_back("the globals of the farther functions and classes of " + package);
    } else if (PyTuple_CheckExact(raw)) {
      Current().kind = Kind::kTuple;
      AddItems(object);
    } else if (PyList_CheckExact(raw) || PyDict_CheckExact(raw)) {
      Current().kind = Kind::kOrdered;
      MarkVisited(object);
      TrackOrigin(object);
      AddItems(object);
    } else {
      VisitOther(object);
      if (Current().kind == Kind::kScope && !package.empty()) ++scopes_[package];
      if (Current().kind == Kind::kTuple && IsTensor(object))
        AddGradientIfLeaf(live_.wrappers[current_] = TensorOf(object));
    }
  }

  // Empty for the script's own functions and classes, and for all other objects.
  static std::string PackageOf(const py::object& object) {
    PyObject* const raw = object.ptr();
    PyObject* module = PyFunction_Check(raw) ? PyFunction_GetModule(raw) : nullptr;
    if (PyType_Check(raw) && reinterpret_cast<PyTypeObject*>(raw)->tp_dict != nullptr)
      module = PyDict_GetItemString(reinterpret_cast<PyTypeObject*>(raw)->tp_dict, "__module__");
    const std::string name = module != nullptr && PyUnicode_Check(module) ? TextOf(module) : "";
    return name == "__main__" ? "" : name.substr(0, name.find('.'));
  }

  void VisitTensor(const py::object& object) {
    const at::Tensor& tensor = TensorOf(object);
    const bool is_parameter = Current().type == "Parameter";
    const auto [first, is_new] =
        first_visits_.try_emplace(tensor.unsafeGetTensorImpl(), live_.tensors.size());
    oracles::TensorInfo info = oracles::InfoOf(tensor);
    info.content = !is_new        ? live_.snapshot.tensors[first->second].content
                   : is_parameter ? walker_.parameter_hashes_.Of(tensor)
                                  : HashValues(tensor);
    if (!stand_ins_[current_]) {
      const auto storage = static_cast<int>(storages_.size());
      info.storage =
          storages_.try_emplace(tensor.storage().unsafeGetStorageImpl(), storage).first->second;
      info.serial = walker_.serials_.Of(tensor);
    }
    if (tensor.is_meta()) LeaveOut("the values of a meta tensor");
    if (is_parameter) MixAddress(object);
    Mix(c10::get_hash(first->second, info.sizes, info.strides, info.offset, info.scalar_type,
                      info.device, info.storage, info.requires_grad, info.content,
                      tensor.key_set().raw_repr(), tensor.is_leaf(), tensor.is_view()));
    Current().kind = Kind::kTensor;
    Current().link = static_cast<int>(live_.tensors.size());
    live_.snapshot.tensors.push_back(std::move(info));
    live_.tensors.push_back(tensor);
    live_.is_parameter.push_back(is_parameter);

    AddGradientIfLeaf(tensor);
    const auto own =
        py::reinterpret_steal<py::dict>(PyObject_GenericGetDict(object.ptr(), nullptr));
    if (own.empty()) return;
    const py::list attributes = walker_.contents_.attr("attributes")(object);
    // A tensor is compared by the memory that it shares, so it needs an identity only against
    // cycles.
    if (!attributes.empty()) MarkVisited(object);
    AddNamed(attributes, /*are_stand_ins=*/false);
  }

  // Reads the fields of `Contents` in contents/base.py, by position.
  void VisitOther(const py::object& object) {
    const py::tuple contents = walker_.contents_.attr("of")(object);
    const auto kind = contents[0].cast<Kind>();
    Current().kind = kind;
    Current().type = TextOf(contents[1]);
    Current().text = TextOf(contents[2]);
    if (kind == Kind::kSkipped) return LeaveOut(Current().text);
    if (kind != Kind::kTuple) MixAddress(object);
    if (kind != Kind::kAtom && kind != Kind::kTuple) MarkVisited(object);
    if (kind == Kind::kOrdered) TrackOrigin(object);
    if (!contents[3].is_none()) AddItems(contents[3], TextOf(contents[4]));
    AddNamed(contents[5], contents[6].cast<bool>());
  }

  void AddNamed(const py::list& members, bool are_stand_ins) {
    for (const py::handle entry : members) {
      const auto member = py::reinterpret_borrow<py::tuple>(entry);
      Add(TextOf(member[0]), TextOf(member[1]), member[2]);
      stand_ins_.back() = are_stand_ins;
    }
  }

  // `items` is a tuple, a list or a dict. `source` is Python for it, if the object itself is not.
  void AddItems(const py::object& items, const std::string& source = "") {
    const bool is_dict = PyDict_Check(items.ptr());
    const std::int64_t count =
        is_dict ? PyDict_Size(items.ptr()) : PySequence_Fast_GET_SIZE(items.ptr());
    const int width = (in_result_[current_] ? limits_.results : limits_.others).width;
    const std::int64_t half = width / 2;
    std::int64_t spare_tensors = in_result_[current_] ? half : 0;
    if (count > width) {
      Current().text += std::to_string(count) + oracles::kItemsSuffix;
      LeaveOut("the middle of a long " + Current().type);
    }
    const std::string whole = source.empty() ? std::string(1, oracles::kParentSlot) : source;
    Py_ssize_t position = 0;
    for (std::int64_t i = 0; i < count; ++i) {
      PyObject* key = nullptr;
      PyObject* item = nullptr;
      if (is_dict && PyDict_Next(items.ptr(), &position, &key, &item) == 0) break;
      if (!is_dict) item = PySequence_Fast_GET_ITEM(items.ptr(), i);
      if (i >= half && i < count - half) {
        if (spare_tensors == 0 || !IsTensor(item)) continue;
        --spare_tensors;
      }
      const std::optional<std::string> subscript = is_dict ? KeyText(key) : std::to_string(i);
      const std::string label = "[" + subscript.value_or("<key " + std::to_string(i) + ">") + "]";
      Add(label,
          !subscript       ? "list(" + whole + ".values())[" + std::to_string(i) + "]"
          : source.empty() ? ""
                           : source + label,
          py::reinterpret_borrow<py::object>(item));
      if (subscript) continue;
      Add(".<key " + std::to_string(i) + ">", "list(" + whole + ")[" + std::to_string(i) + "]",
          py::reinterpret_borrow<py::object>(key));
    }
  }

  void TrackOrigin(const py::object& object) {
    if (purpose_ == Purpose::kBefore) {
      const bool is_weak = PyType_SUPPORTS_WEAKREFS(Py_TYPE(object.ptr())) != 0;
      walker_.origins_[object.ptr()] = {
          current_, is_weak ? py::weakref(py::handle(object)) : object, is_weak};
    } else if (const auto found = walker_.origins_.find(object.ptr());
               found != walker_.origins_.end()) {
      const Origin& origin = found->second;
      if (!origin.is_weak || origin.reference().is(object)) Current().origin = origin.node;
    }
  }

  Walker& walker_;
  oracles::SnapshotLimits limits_;
  Purpose purpose_;
  int result_nodes_ = 0;
  int other_nodes_ = 0;
  bool has_room_ = true;
  int current_ = -1;
  std::uint64_t fingerprint_ = 0;
  LiveSnapshot live_;
  std::vector<py::object> objects_;
  std::vector<bool> stand_ins_;
  std::vector<bool> in_result_;
  std::unordered_map<PyObject*, int> seen_;
  std::unordered_map<std::string, int> scopes_;  // by package
  std::unordered_map<const c10::TensorImpl*, std::size_t> first_visits_;
  std::unordered_map<const c10::StorageImpl*, int> storages_;
};

LiveSnapshot Walker::WalkBefore(const std::vector<Root>& roots, oracles::SnapshotLimits limits) {
  origins_.clear();
  return Walk(*this, limits, Purpose::kBefore).Run(roots);
}

LiveSnapshot Walker::WalkAfter(const std::vector<Root>& roots, oracles::SnapshotLimits limits) {
  LiveSnapshot live = Walk(*this, limits, Purpose::kAfter).Run(roots);
  origins_.clear();
  return live;
}

void Walker::BeforeBackend(const std::vector<Root>& roots, oracles::SnapshotLimits limits) {
  before_backend_ = Walk(*this, limits, Purpose::kOutline).RunForOutline(roots);
}

void Walker::AfterBackend(const std::vector<Root>& roots, oracles::SnapshotLimits limits) {
  backend_changes_.Note(std::exchange(before_backend_, {}),
                        Walk(*this, limits, Purpose::kOutline).RunForOutline(roots));
}

}  // namespace branchsmith::worker
