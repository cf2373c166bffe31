#include "oracles/trace/snapshot.h"

#include <charconv>

namespace branchsmith::oracles {

std::string Snapshot::Path(int node) const {
  std::string path;
  for (; node >= 0; node = nodes[node].parent) {
    const std::string& label = nodes[node].label;
    path.insert(0, label);
    if (!label.starts_with('.') && !label.starts_with('[')) break;
  }
  return path;
}

std::string Snapshot::Access(int node) const {
  std::string expression(1, kParentSlot);
  for (; node >= 0; node = nodes[node].parent) {
    const Node& step = nodes[node];
    const std::size_t slot = expression.find(kParentSlot);
    if (slot == std::string::npos) break;
    expression.replace(slot, 1, step.access.empty() ? kParentSlot + step.label : step.access);
  }
  std::erase(expression, kParentSlot);
  return expression;
}

double NumberIn(const Node& node) {
  double number = 0;
  std::from_chars(node.text.data(), node.text.data() + node.text.size(), number);
  return number;
}

std::string GistOf(const Node& node) {
  const bool is_atom = node.kind == Kind::kAtom || node.kind == Kind::kFloat;
  return node.type + ":" + (is_atom ? node.text : "");
}

std::string FormatSizes(const std::vector<std::int64_t>& sizes) {
  std::string text = "(";
  for (const std::int64_t size : sizes) {
    if (text.size() > 1) text += ", ";
    text += std::to_string(size);
  }
  return text + (sizes.size() == 1 ? ",)" : ")");
}

}  // namespace branchsmith::oracles
