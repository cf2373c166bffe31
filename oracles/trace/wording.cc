#include "oracles/trace/wording.h"

#include <algorithm>
#include <span>

#include "oracles/oracle.h"
#include "oracles/trace/layout.h"

namespace branchsmith::oracles {
namespace {

constexpr int kShownChildren = 8;
constexpr int kShownDepth = 2;

// Children that say what an object is rather than what it holds.
bool IsBookkeeping(const Node& node) {
  return node.kind == Kind::kScope || node.label == ".__class__";
}

std::string RenderTo(int depth, const Snapshot& snapshot, int index, const ShowValues& show) {
  index = snapshot.Resolve(index);
  const Node& node = snapshot.nodes[index];
  if (node.kind == Kind::kSkipped) return "<" + node.type + ">";
  if (node.kind == Kind::kTensor) {
    const TensorInfo& tensor = snapshot.TensorAt(index);
    return tensor.dtype + FormatSizes(tensor.sizes) + " " + show(tensor);
  }
  if (node.child_count == 0 && !node.text.empty()) return node.text;
  std::string inside = node.text;
  for (int i = 0; i < node.child_count; ++i) {
    const Node& child = snapshot.nodes[node.first_child + i];
    if (IsBookkeeping(child)) continue;
    if (!inside.empty()) inside += ", ";
    if (i == kShownChildren || depth == 0) {
      inside += "...";
      break;
    }
    if (child.label != "[" + std::to_string(i) + "]") {
      const bool is_key = child.label.starts_with('[');
      const std::size_t skip = is_key || child.label.starts_with('.') ? 1 : 0;
      inside += is_key ? child.label.substr(1, child.label.size() - 2) + ": "
                       : child.label.substr(skip) + "=";
    }
    inside += RenderTo(depth - 1, snapshot, node.first_child + i, show);
  }
  if (node.type == "list") return "[" + inside + "]";
  if (node.type == "dict") return "{" + inside + "}";
  return (node.type == "tuple" ? "" : node.type) + "(" + inside + ")";
}

std::span<const Node> ChildrenOf(const Snapshot& snapshot, int parent) {
  const Node& node = snapshot.nodes[parent];
  return std::span(snapshot.nodes).subspan(node.first_child, node.child_count);
}

// The labels of `node`'s children that `other` lacks.
std::string ExtraMembers(const Snapshot& snapshot, int node, const Snapshot& other, int partner) {
  std::string extra;
  int shown = 0;
  for (const Node& child : ChildrenOf(snapshot, node)) {
    if (std::ranges::count(ChildrenOf(other, partner), child.label, &Node::label) > 0) continue;
    extra += (extra.empty() ? ", alone in having " : ", ") + child.label;
    if (child.label == ".grad" && snapshot.nodes[node].kind == Kind::kTensor) extra += " as a leaf";
    if (++shown == kShownChildren) break;
  }
  return extra;
}

// For members that are too far back to be shown, or that are never shown.
void NameFirstMisplaced(Evidence& evidence, Difference at, const Snapshot& eager,
                        const Snapshot& compiled) {
  const auto ours = ChildrenOf(eager, at.left);
  const auto theirs = ChildrenOf(compiled, at.right);
  const auto [first, second] = std::ranges::mismatch(ours, theirs, {}, &Node::label, &Node::label);
  if (first == ours.end() || second == theirs.end()) return;
  evidence.eager += ", with " + first->label + " before " + second->label;
  evidence.compiled += ", with " + second->label + " before " + first->label;
}

// Python that lists the members of the node in order.
std::string MembersExpression(const Snapshot& eager, const Snapshot& compiled, Difference at) {
  const Node& node = eager.nodes[at.left];
  if (node.kind == Kind::kScope || node.kind == Kind::kTensor) {
    // Their children are not items or attributes, so ask for each one.
    std::string present;
    for (const auto& [side, parent] :
         {std::pair{&eager, at.left}, std::pair{&compiled, at.right}}) {
      for (int i = 0; i < side->nodes[parent].child_count; ++i) {
        present += "exists(lambda: " + side->Access(side->nodes[parent].first_child + i) + "), ";
      }
    }
    // Only a leaf has a gradient among its members.
    if (node.kind == Kind::kTensor) present += eager.Access(at.left) + ".is_leaf";
    return "[" + present + "]";
  }
  return "members(" + eager.Access(at.left) + ")";
}

std::string Subject(const Snapshot& snapshot, int node) {
  switch (snapshot.nodes[node].region) {
    case Region::kResult:
      return "result";
    case Region::kGradient:
      return "gradient";
    case Region::kArgument:
      return "argument";
    case Region::kState:
      return "reachable state";
    case Region::kTorchState:
      return "torch's " + snapshot.Path(node);
  }
  return "";
}

}  // namespace

std::string Render(const Snapshot& snapshot, int node, const ShowValues& show) {
  return RenderTo(kShownDepth, snapshot, node, show);
}

Evidence Describe(const Difference& difference, const Snapshot& eager, const Snapshot& compiled,
                  const Snapshot& start, const ShowValues& show, Moment moment) {
  const Region region = eager.nodes[difference.left].region;
  const bool is_output = region == Region::kResult || region == Region::kGradient;
  const std::string access = eager.Access(difference.left);
  Evidence evidence{.oracle = NameOfOracleFor(region), .path = eager.Path(difference.left)};

  evidence.is_in_tensor = difference.aspect == Aspect::kValues ||
                          difference.aspect == Aspect::kShape || region == Region::kGradient;

  // `fact` says what one side has; it is given that side's snapshot and nodes.
  const auto word = [&](const std::string& phrase, const std::string& expression,
                        const auto& fact) {
    evidence.title = Subject(eager, difference.left) + " " + phrase;
    evidence.probe.expression = expression;
    evidence.eager = fact(eager, difference.left, difference.other_left);
    evidence.compiled = fact(compiled, difference.right, difference.other_right);
  };
  const auto value = [&](const Snapshot& side, int node, int) { return Render(side, node, show); };
  const auto property = [](auto get) {
    return [get](const Snapshot& side, int node, int) { return get(side.TensorAt(node)); };
  };

  switch (difference.aspect) {
    case Aspect::kType:
      word("has another type", "type(" + access + ").__qualname__",
           [&](const Snapshot& side, int node, int) {
             return side.nodes[side.Resolve(node)].type + ": " + Render(side, node, show);
           });
      break;
    case Aspect::kAtom:
    case Aspect::kFloat:
    case Aspect::kValues:
      evidence.symptom = Symptom::kValue;
      word(moment == Moment::kBefore  ? "has another value before the call"
           : moment == Moment::kAtEnd ? "has another value when the script ends"
           : is_output                ? "has another value"
                                      : "has another value after the call",
           access, value);
      break;
    case Aspect::kMembers:
      word("has other members", MembersExpression(eager, compiled, difference), value);
      if (eager.nodes[difference.left].type != "list") {
        evidence.eager += ExtraMembers(eager, difference.left, compiled, difference.right);
        evidence.compiled += ExtraMembers(compiled, difference.right, eager, difference.left);
      }
      break;
    case Aspect::kOrder:
      word("has its members in another order", "members(" + access + ")", value);
      if (evidence.eager == evidence.compiled)
        NameFirstMisplaced(evidence, difference, eager, compiled);
      break;
    case Aspect::kIdentity:
      word("is another object", access + " is " + eager.Access(difference.other_left),
           [](const Snapshot& side, int node, int other) {
             return (side.Resolve(node) == side.Resolve(other) ? "is " : "is not ") +
                    side.Path(other);
           });
      break;
    case Aspect::kOrigin: {
      const int origin =
          std::max(eager.nodes[difference.left].origin, compiled.nodes[difference.right].origin);
      word("is another object", access + " is watched", [&](const Snapshot& side, int node, int) {
        const int was = side.nodes[node].origin;
        return was < 0 ? "a new object" : "the object that was " + start.Path(was);
      });
      evidence.probe.watch = start.Access(origin);
      break;
    }
    case Aspect::kDtype:
      word("has another dtype", access + ".dtype", property([](auto& t) { return t.dtype; }));
      break;
    case Aspect::kDevice:
      word("is on another device", access + ".device", property([](auto& t) { return t.device; }));
      break;
    case Aspect::kShape:
      word("has another shape", "tuple(" + access + ".shape)",
           property([](auto& t) { return FormatSizes(t.sizes); }));
      break;
    case Aspect::kRequiresGrad:
      evidence.symptom = Symptom::kRequiresGrad;
      word("differs in requires_grad", access + ".requires_grad",
           property([](auto& t) { return std::string(t.requires_grad ? "True" : "False"); }));
      break;
    case Aspect::kStrides:
    case Aspect::kFreeStrides:
    case Aspect::kInnerStrides:
      evidence.symptom = Symptom::kStrides;
      word("has other strides", access + ".stride()", property([](auto& t) {
             return "shape " + FormatSizes(t.sizes) + ", strides " + FormatSizes(t.strides);
           }));
      break;
    case Aspect::kSharing:
      evidence.symptom = Symptom::kSharing;
      word("shares memory differently",
           "sharing(" + access + ", " + eager.Access(difference.other_left) + ")",
           [](const Snapshot& side, int node, int other) {
             const bool shared = ShareElements(side.TensorAt(node), side.TensorAt(other));
             return (shared ? "shares memory with " : "is separate from ") + side.Path(other);
           });
      break;
  }
  return evidence;
}

}  // namespace branchsmith::oracles
