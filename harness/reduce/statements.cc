// Passes that take statements away.
#include <algorithm>
#include <ranges>
#include <set>

#include "generators/strings.h"
#include "harness/reduce/passes.h"

namespace branchsmith::reduce {
namespace {

constexpr std::string_view kGraphBreak = "torch._dynamo.graph_break()";
constexpr std::string_view kTensor = "torch.ones(2)";

std::string FirstLine(const Node& node) {
  return std::string(node.text.substr(0, node.text.find('\n')));
}

// Outer ones first.
std::vector<std::vector<const Node*>> Blocks(const Node& within) {
  std::vector<std::vector<const Node*>> blocks;
  for (const Node* node : within.Subtree()) {
    if (node != &within && node->IsStatement() && node == node->owner->Child(node->field))
      blocks.push_back(node->Siblings());
  }
  return blocks;
}

// Whether something that stays reads a variable that only these statements bind.
bool IsStillRead(const Syntax& syntax, const Node& first, const Node& last) {
  const auto goes = [&](const Node* node) { return &first <= node && node < last.after; };
  return std::any_of(&first, last.after, [&](const Node& node) {
    if (!node.binds || node.variable < 0) return false;
    const Variable& variable = syntax.VariableOf(node);
    return std::ranges::all_of(variable.bindings, goes) &&
           !std::ranges::all_of(variable.reads, goes);
  });
}

// At the top level, a call of the script's own code may be the very call that fails.
bool OnlyDefines(const Syntax& syntax, const Node& statement) {
  if (statement.owner->kind == "ClassDef") return false;
  if (statement.kind != "Assign") return statement.binds || statement.kind.starts_with("Import");
  const bool calls_own_code = std::ranges::any_of(statement.Subtree(), [&](const Node* node) {
    return node->field == "func" && std::ranges::any_of(node->Subtree(), [&](const Node* part) {
             return syntax.IsOwn(*part);
           });
  });
  const bool is_top_level = statement.Scope().owner == nullptr;
  return statement.Child("targets")->kind == "Name" && !(is_top_level && calls_own_code);
}

bool IsInFunction(const Node& node) { return node.Scope().kind == "FunctionDef"; }

}  // namespace

std::string Lifted(const Syntax& syntax, const std::vector<const Node*>& block,
                   const Node& statement) {
  const std::size_t from = syntax.IndentOf(*block[0]).size();
  const std::string to = "\n" + syntax.IndentOf(statement);
  const std::size_t begin = block[0]->begin;
  std::string lifted;
  for (const std::string_view line : generators::Split(
           std::string_view(syntax.source()).substr(begin, block.back()->end - begin), '\n')) {
    lifted += lifted.empty() ? std::string(line)
                             : to + std::string(line.substr(std::min(from, line.size())));
  }
  // An `elif` is the only statement of its `else`.
  return lifted.starts_with("elif ") ? lifted.substr(2) : lifted;
}

// A chain of a hundred definitions goes in one try once nothing reads its last link.
Rewrites DropUnused(const Syntax& syntax) {
  std::set<const Node*> unused;
  const auto goes = [&](const Node* node) {
    while (node != nullptr && !unused.contains(node)) node = node->owner;
    return node != nullptr;
  };
  Rewrite rewrite;
  std::string key;
  for (std::size_t before = 1; before != unused.size();) {
    before = unused.size();
    for (const Node& node : std::views::reverse(syntax.nodes())) {
      if (!node.IsStatement() || goes(&node) || !OnlyDefines(syntax, node)) continue;
      const auto is_read = [&](const Node* part) {
        if (!part->binds || part->variable < 0 || &part->Scope() != &node.Scope()) return false;
        return !std::ranges::all_of(syntax.VariableOf(*part).reads, goes);
      };
      if (std::ranges::any_of(node.Subtree(), is_read)) continue;
      unused.insert(&node);
      rewrite.push_back(Instead(node, "pass"));
      key += FirstLine(node);
    }
  }
  if (rewrite.empty()) return {};
  return {{key, rewrite}};
}

Rewrites DropStatements(const Syntax& syntax) {
  Rewrites edits;
  for (const std::vector<const Node*>& block : Blocks(syntax.nodes().front())) {
    for (const auto& [begin, end] : Runs(block.size())) {
      const Node& first = *block[begin];
      const Node& last = *block[end - 1];
      if (first.kind == "Pass" || IsStillRead(syntax, first, last)) continue;
      edits.push_back({FirstLine(first) + FirstLine(last), {{first.begin, last.end, "pass"}}});
    }
  }
  for (const Node& node : syntax.nodes()) {
    const bool is_clause = node.field == "handlers" || node.field == "cases";
    if (is_clause && node.owner->children.size() > 2)
      edits.push_back({FirstLine(node), {Instead(node, "")}});
  }
  return edits;
}

Rewrites UnwrapBlocks(const Syntax& syntax) {
  Rewrites edits;
  for (const Node& node : syntax.nodes()) {
    if (!node.IsStatement() || node.IsScope()) continue;
    const std::string indent = "\n" + syntax.IndentOf(node);
    const auto offer = [&](const std::string& text) {
      // What takes the place of an `elif` stays in the `else`.
      std::string placed = text;
      if (node.text.starts_with("elif ")) {
        placed = "else:";
        const std::string indented = indent.substr(1) + text;
        for (const std::string_view line : generators::Split(indented, '\n'))
          placed += "\n    " + std::string(line);
      }
      edits.push_back({FirstLine(node), {Instead(node, placed)}});
    };
    for (const std::vector<const Node*>& block : Blocks(node)) {
      if (&block[0]->owner->Statement() != &node || block[0]->kind == "Pass") continue;
      const std::string lifted = Lifted(syntax, block, node);
      offer(lifted);
      if (node.kind == "For")
        offer(std::string(node.Child("target")->text) + " = 1" + indent + lifted);
      // A branch on a tensor is often there only for its graph break.
      if ((node.kind == "If" || node.kind == "While" || node.kind == "Match") && IsInFunction(node))
        offer(std::string(kGraphBreak) + indent + lifted);
    }
  }
  return edits;
}

// A statement may be there only to break the graph, or so that Dynamo sees a tensor in the frame.
// With one way to do each, a bug has one cause whichever way its program took.
Rewrites UsePlainStatements(const Syntax& syntax) {
  Rewrites edits;
  for (const Node& node : syntax.nodes()) {
    const bool is_replaceable = node.IsStatement() && IsInFunction(node) && node.kind != "Pass" &&
                                node.kind != "Return" && !IsStillRead(syntax, node, node);
    if (!is_replaceable) continue;
    for (const std::string_view plain : {kTensor, kGraphBreak})
      edits.push_back({FirstLine(node), {Instead(node, plain)}});
  }
  return edits;
}

}  // namespace branchsmith::reduce
