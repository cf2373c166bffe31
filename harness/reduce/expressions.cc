// Passes that make expressions, settings and data smaller.
#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <set>

#include "harness/reduce/passes.h"

namespace branchsmith::reduce {
namespace {

// From the plainest. The last two are for bugs that need more than one dimension.
constexpr auto kPlainTensors =
    std::to_array<std::string_view>({"torch.ones(2)", "torch.tensor([2.0, -3.0])",
                                     "torch.ones(2, 2)", "torch.arange(6.0).view(2, 3)"});

bool IsBackendSetting(const Node& node) {
  return std::ranges::any_of(std::array{&node, node.owner}, [](const Node* each) {
    return each != nullptr && each->kind == "keyword" && each->name == "backend";
  });
}

bool IsNumbers(const Node& node) {
  return std::ranges::all_of(node.Subtree(), [](const Node* part) {
    return part->kind == "List" || part->kind == "UnaryOp" || part->kind == "Constant";
  });
}

// `torch.tensor([1.0]).t()`, but not `torch.add(x, 1)` or `torch.no_grad()`.
bool MakesConstantTensor(const Syntax& syntax, const Node& node) {
  static const std::set<std::string_view> makers = {
      "tensor", "ones", "zeros", "full", "arange", "randint", "randn", "rand", "linspace", "eye"};
  if (node.kind != "Call" && node.kind != "Subscript") return false;
  const std::vector<const Node*> parts = node.Subtree();
  return node.text.starts_with("torch.") && !node.text.starts_with("torch.compile") &&
         std::ranges::none_of(parts, [&](const Node* part) { return syntax.IsOwn(*part); }) &&
         std::ranges::any_of(parts, [](const Node* part) { return makers.contains(part->name); });
}

bool IsInside(const Node& node, std::string_view kind) {
  return node.owner != nullptr && (node.owner->kind == kind || IsInside(*node.owner, kind));
}

bool IsValue(const Node& node) {
  static const std::set<std::string_view> kinds = {
      "Attribute", "Await",        "BinOp",   "BoolOp",    "Call",   "Compare", "Constant", "Dict",
      "DictComp",  "GeneratorExp", "IfExp",   "JoinedStr", "Lambda", "List",    "ListComp", "Name",
      "NamedExpr", "Set",          "SetComp", "Subscript", "Tuple",  "UnaryOp"};
  return kinds.contains(node.kind) && !node.is_target;
}

// The operands that could replace it: `x` and `y` in `x.add(other=y)`, but not `torch`.
void AddOperands(const Syntax& syntax, const Node& node, std::vector<const Node*>& operands) {
  for (const Node* child : node.children) {
    const bool is_import = child->kind == "Name" && !syntax.IsOwn(*child);
    if (child->field == "slice" || is_import || IsBackendSetting(*child)) continue;
    const bool is_part_of_name =
        child->field == "func" || (child->kind == "Attribute" && child->field == "value");
    if (IsValue(*child) && !(is_part_of_name && child->kind == "Attribute")) {
      if (child->field != "func" || child->kind != "Name") operands.push_back(child);
    } else {
      AddOperands(syntax, *child, operands);
    }
  }
}

// Later statements first, since they are what keeps the earlier ones alive; within one, outer
// expressions first.
std::vector<const Node*> FromTheBack(const Syntax& syntax) {
  std::vector<const Node*> nodes = syntax.nodes().front().Subtree();
  std::ranges::stable_sort(nodes, std::greater(), [](const Node* n) { return &n->Statement(); });
  return nodes;
}

std::string KeyOf(const Node& node) { return std::string(node.text.substr(0, 200)); }

}  // namespace

Replacement WithoutItems(const std::vector<const Node*>& items, std::size_t begin,
                         std::size_t end) {
  if (end < items.size()) return {items[begin]->begin, items[end]->begin, ""};
  return {begin > 0 ? items[begin - 1]->end : items[0]->begin, items.back()->end, ""};
}

Rewrites DropItems(const Syntax& syntax) {
  static const std::set<std::string_view> lists = {"elts",  "args",  "keywords",
                                                   "items", "bases", "names"};
  Rewrites edits;
  for (const Node* node : FromTheBack(syntax)) {
    if (node->field == "decorator_list") {
      edits.push_back({KeyOf(*node), {{node->begin - 1, node->end, ""}}});
    }
    const std::vector<const Node*> keys = node->In("keys");
    const std::vector<const Node*> values = node->In("values");
    for (std::size_t i = 0; node->kind == "Dict" && keys.size() == values.size() && i < keys.size();
         ++i) {
      const std::size_t end = i + 1 < keys.size() ? keys[i + 1]->begin : values[i]->end;
      edits.push_back({KeyOf(*keys[i]), {{keys[i]->begin, end, ""}}});
    }
    if (node->kind == "arguments" || (node->kind == "List" && IsNumbers(*node))) continue;
    std::vector<const Node*> items = node->children;
    std::erase_if(
        items, [](const Node* n) { return !lists.contains(n->field) || n->kind == "arguments"; });
    std::ranges::sort(items, {}, &Node::begin);
    for (const auto& [begin, end] : Runs(items.size())) {
      // Without its backend, torch.compile would test Inductor.
      const auto run = std::ranges::subrange(items.begin() + begin, items.begin() + end);
      const auto is_needed = [&](const Node* item) {
        const bool is_read =
            item->kind == "alias" && item->variable >= 0 && !syntax.VariableOf(*item).reads.empty();
        return is_read || IsBackendSetting(*item);
      };
      if (std::ranges::any_of(run, is_needed)) continue;
      Rewrite rewrite = {WithoutItems(items, begin, end)};
      if (node->kind == "Tuple" && node->text.ends_with(')') && items.size() - (end - begin) == 1)
        rewrite.push_back({node->end - 1, node->end - 1, ","});
      edits.push_back({KeyOf(*items[begin]) + KeyOf(*items[end - 1]), rewrite});
    }
  }
  return edits;
}

Rewrites KeepOperands(const Syntax& syntax) {
  Rewrites edits;
  for (const Node* node : FromTheBack(syntax)) {
    const auto offer = [&](const std::string& text) {
      edits.push_back({KeyOf(*node) + text, {Instead(*node, text)}});
    };
    if (node->kind == "Assign" || node->kind == "Return") {
      const Node* const target = node->Child("targets");
      const bool is_read = target != nullptr && target->variable >= 0 &&
                           syntax.VariableOf(*target).bindings.size() == 1 &&
                           !syntax.VariableOf(*target).reads.empty();
      if (const Node* value = node->Child("value"); value != nullptr && !is_read)
        offer(std::string(value->text));
    }
    if (!IsValue(*node) || node->field == "func" || node->field == "decorator_list" ||
        IsBackendSetting(*node) || IsInside(*node, "JoinedStr") || IsNumbers(*node))
      continue;
    // A reader expects a tensor to stay one, even where a number would do.
    const bool is_tensor = MakesConstantTensor(syntax, *node);
    std::vector<const Node*> operands;
    AddOperands(syntax, *node, operands);
    if (is_tensor)
      std::erase_if(operands, [&](auto* n) { return !MakesConstantTensor(syntax, *n); });
    for (const Node* operand : operands) offer(InBrackets(*operand));
    // A constant in its place lets a later pass drop the variable.
    const bool is_last_read = syntax.IsOwn(*node) && syntax.VariableOf(*node).reads.size() == 1;
    const bool is_operand = node->owner->kind != "Attribute" && node->owner->kind != "Expr";
    if (is_operand && (is_last_read || (node->kind == "Call" && operands.empty() && !is_tensor)))
      offer("2");
  }
  return edits;
}

Rewrites SimplifyData(const Syntax& syntax) {
  std::vector<const Node*> tensors;
  std::map<std::size_t, Rewrite> by_length;
  Rewrites each_list;
  for (const Node& node : syntax.nodes()) {
    if ((tensors.empty() || !tensors.back()->Holds(node)) && MakesConstantTensor(syntax, node))
      tensors.push_back(&node);
    if (node.kind != "List" || node.children.empty() || !IsNumbers(node)) continue;
    const std::vector<const Node*>& items = node.children;
    if (node.owner->kind != "List" && items[0]->kind == "List") {
      for (const Node* row : items) each_list.push_back({KeyOf(*row), {Instead(node, row->text)}});
    }
    if (items.size() == 1) continue;
    const std::size_t half = (items.size() + 1) / 2;
    by_length[items.size()].push_back(WithoutItems(items, half, items.size()));
    if (node.owner->kind == "List") continue;
    each_list.push_back({KeyOf(node), {WithoutItems(items, half, items.size())}});
    each_list.push_back({KeyOf(node), {WithoutItems(items, 0, items.size() / 2)}});
  }
  Rewrites edits;
  // Shapes have to fit together, so all tensors change at once before any does alone.
  for (const std::string_view plain : kPlainTensors) {
    Rewrite all;
    for (const Node* tensor : tensors) all.push_back(Instead(*tensor, plain));
    edits.push_back({"all", all});
  }
  for (const auto& [length, all] : by_length) edits.push_back({std::to_string(length), all});
  for (const Node* tensor : tensors) {
    for (const std::string_view plain : kPlainTensors)
      edits.push_back({KeyOf(*tensor), {Instead(*tensor, plain)}});
  }
  edits.insert(edits.end(), each_list.begin(), each_list.end());
  return edits;
}

// An operator may be there only so that there is a graph, as in `t = x.erfinv()`.
Rewrites UsePlainOperators(const Syntax& syntax) {
  Rewrites edits;
  for (const Node* node : FromTheBack(syntax)) {
    const bool computes = node->kind == "Call" || node->kind.ends_with("Op") ||
                          node->kind == "Compare" || node->kind == "Subscript" ||
                          node->kind == "AugAssign";
    if (!computes || node->is_target || node->Scope().kind != "FunctionDef") continue;
    std::vector<const Node*> operands;
    AddOperands(syntax, *node, operands);
    if (node->kind == "AugAssign") operands = {node->Child("target")};
    std::erase_if(operands, [](const Node* operand) { return IsNumbers(*operand); });
    if (operands.empty()) continue;
    const std::string operand = InBrackets(*operands[0]);
    const std::string target = node->kind == "AugAssign" ? operand + " = " : "";
    for (const char* plain : {".clone()", " + 1"}) {
      edits.push_back({KeyOf(*node), {Instead(*node, target + "(" + operand + plain + ")")}});
    }
  }
  return edits;
}

std::vector<std::string> EarlyReturns(const Syntax& syntax) {
  static constexpr std::array kComputing = {"Call", "UnaryOp", "BinOp", "Compare", "Subscript"};
  std::vector<const Node*> values = syntax.nodes().front().Subtree();
  std::erase_if(values, [](const Node* node) {
    const bool is_literal = node->kind == "UnaryOp" && node->Subtree()[1]->kind == "Constant";
    const bool computes = std::ranges::count(kComputing, node->kind) > 0 && !is_literal;
    return !computes || node->is_target || node->Scope().kind != "FunctionDef" ||
           node->Statement().IsScope() || node->owner->kind == "Return" ||
           node->Statement().text.starts_with("elif ");
  });
  std::ranges::sort(values, {}, [](const Node* n) { return std::pair(n->end, n->text.size()); });
  std::vector<std::string> scripts;
  for (const Node* value : values) {
    const Node& statement = value->Statement();
    scripts.push_back(syntax.source().substr(0, statement.begin) + "return " +
                      std::string(value->text) +
                      syntax.source().substr(statement.Siblings().back()->end));
  }
  return scripts;
}

}  // namespace branchsmith::reduce
