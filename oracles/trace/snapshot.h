// Everything that a compiled call can reach, copied at one moment as plain data.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "oracles/fields.h"

namespace branchsmith::oracles {

enum class Kind : std::uint8_t {
  kAtom,      // compared by its text: None, an int, a string, a dtype, a library function
  kFloat,     // a Python float, which rounding may move
  kTensor,    // `link` indexes Snapshot::tensors
  kTuple,     // ordered children, no identity
  kOrdered,   // ordered children with identity: a list, a dict, an instance
  kScope,     // children whose order means nothing: what a function or a class can see
  kIterator,  // its type is free, since capture may rebuild it as any iterator over the same items
  kAlias,     // the object already met at node `link`
  kSkipped,   // not compared; `text` says why
};

// Which root a node hangs from. It decides the oracle that answers for a difference there.
enum class Region : std::uint8_t { kResult, kGradient, kArgument, kState, kTorchState };

// Stands for the parent's expression in Node::access.
inline constexpr char kParentSlot = '\1';

// For Node::displaced: the attribute or key was not there, or the item was put into a sequence.
inline constexpr const char* kAddedMember = "added";
inline constexpr const char* kInsertedItem = "inserted";

// Ends the text of a container whose middle is left out, after the number of its items.
inline constexpr const char* kItemsSuffix = " items";

struct Node {
  Kind kind = Kind::kAtom;
  Region region = Region::kResult;
  std::int32_t parent = -1;
  std::int32_t first_child = 0;
  std::int32_t child_count = 0;
  std::int32_t link = -1;
  std::int32_t origin = -1;  // the same object in the snapshot before the call
  std::string label;   // ".weight" and "[0]" extend the parent's path; a name starts a new one
  std::string access;  // Python that reaches it from the parent, if `label` does not
  std::string type;
  std::string text;
  // Only for a value that the user's backend stored while it compiled: GistOf the one before.
  std::string displaced;
  BRANCHSMITH_FIELDS(kind, region, parent, first_child, child_count, link, origin, label, access,
                     type, text, displaced)
};

struct TensorInfo {
  std::string dtype;
  std::string device;
  std::vector<std::int64_t> sizes;
  std::vector<std::int64_t> strides;
  std::int64_t offset = 0;  // in elements
  std::int32_t item_size = 0;
  std::int32_t scalar_type = 0;
  std::int32_t storage = -1;  // equal for tensors on one storage; -1 for a copy made to be compared
  std::int32_t serial = -1;   // the same for the whole run, counted up as storages are first seen
  bool requires_grad = false;
  std::uint64_t content = 0;  // hash of the values in logical order
  std::int64_t blob = -1;     // where the trace keeps the values, if it does
  BRANCHSMITH_FIELDS(dtype, device, sizes, strides, offset, item_size, scalar_type, storage, serial,
                     requires_grad, content, blob)
};

// Nodes are in breadth-first order: the roots come first and siblings are adjacent.
struct Snapshot {
  std::int32_t root_count = 0;
  std::vector<Node> nodes;
  std::vector<TensorInfo> tensors;
  BRANCHSMITH_FIELDS(root_count, nodes, tensors)

  [[nodiscard]] int Resolve(int node) const {
    return nodes[node].kind == Kind::kAlias ? nodes[node].link : node;
  }
  [[nodiscard]] const TensorInfo& TensorAt(int node) const { return tensors[nodes[node].link]; }

  // How a person names the node, such as `self.fc.weight`.
  [[nodiscard]] std::string Path(int node) const;
  // A Python expression for it, over `result`, `args`, `kwargs` and `function`.
  [[nodiscard]] std::string Access(int node) const;
};

// The value of a kFloat node.
double NumberIn(const Node& node);

// The type, and for an atom the value too.
std::string GistOf(const Node& node);

// "(2, 3)"
std::string FormatSizes(const std::vector<std::int64_t>& sizes);

}  // namespace branchsmith::oracles
