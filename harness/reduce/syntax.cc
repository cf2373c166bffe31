#include "harness/reduce/syntax.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "generators/strings.h"

namespace branchsmith::reduce {
namespace {

bool BindsItsName(const Node& node) {
  static const std::set<std::string_view> kinds = {
      "FunctionDef", "AsyncFunctionDef", "ClassDef", "alias",
      "arg",         "ExceptHandler",    "MatchAs",  "MatchStar"};
  return node.kind == "Name" ? node.is_target : kinds.contains(node.kind) && !node.name.empty();
}

// Each scope with each name that it declares global or nonlocal.
std::set<std::pair<const Node*, std::string_view>> DeclaredOuter(const std::vector<Node>& nodes) {
  std::set<std::pair<const Node*, std::string_view>> declared;
  for (const Node& node : nodes) {
    if (node.kind != "Global" && node.kind != "Nonlocal") continue;
    for (const std::string_view name : generators::Split(node.name, ' '))
      declared.emplace(node.owner, name);
  }
  return declared;
}

}  // namespace

bool Node::IsStatement() const {
  const bool is_in_block = field == "body" || field == "orelse" || field == "finalbody";
  return is_in_block && owner->kind != "Lambda" && owner->kind != "IfExp";
}

bool Node::IsScope() const {
  return owner == nullptr || kind.ends_with("FunctionDef") || kind == "ClassDef" ||
         kind == "Lambda";
}

std::vector<const Node*> Node::In(std::string_view field) const {
  std::vector<const Node*> found = children;
  std::erase_if(found, [&](const Node* child) { return child->field != field; });
  return found;
}

const Node* Node::Child(std::string_view field) const {
  const auto found = std::ranges::find(children, field, &Node::field);
  return found == children.end() ? nullptr : *found;
}

const Node& Node::Statement() const {
  return owner == nullptr || IsStatement() ? *this : owner->Statement();
}

const Node& Node::Scope() const {
  if (owner == nullptr) return *this;
  const bool is_evaluated_outside = field == "decorator_list" || field == "bases";
  return owner->IsScope() && !is_evaluated_outside ? *owner : owner->Scope();
}

std::vector<const Node*> Node::Subtree() const {
  std::vector<const Node*> all;
  for (const Node* each = this; each != after; ++each) all.push_back(each);
  return all;
}

Syntax::Syntax(std::string source, const std::vector<protocol::SyntaxNode>& nodes)
    : source_(std::move(source)) {
  nodes_.reserve(nodes.size());
  for (const protocol::SyntaxNode& each : nodes) {
    Node& node = nodes_.emplace_back(Node{each});
    if (node.parent < 0) continue;
    node.owner = &nodes_.at(node.parent);
    nodes_[node.parent].children.push_back(&node);
  }
  for (Node& node : std::views::reverse(nodes_)) Place(node);
  FindVariables();
}

void Syntax::Place(Node& node) {
  node.after = node.children.empty() ? &node + 1 : node.children.back()->after;
  if (node.end == 0) {
    for (const Node* child : node.children) {
      if (child->end == 0) continue;
      node.begin = node.end == 0 ? child->begin : std::min(node.begin, child->begin);
      node.end = std::max(node.end, child->end);
    }
  }
  // Python places a definition below its decorators, and a case not at all.
  const Node* const decorator = node.Child("decorator_list");
  if (decorator != nullptr) node.begin = source_.rfind('@', decorator->begin);
  if (node.kind == "match_case") node.begin = source_.rfind("case ", node.begin);
  // Before Python 3.12, places inside an f-string are unreliable.
  node.end = std::min(node.end, source_.size());
  node.begin = std::min(node.begin, node.end);
  node.text = std::string_view(source_).substr(node.begin, node.end - node.begin);
}

void Syntax::FindVariables() {
  std::map<std::pair<const Node*, std::string>, int> numbers;
  const auto outer = DeclaredOuter(nodes_);
  for (Node& node : nodes_) {
    node.binds = BindsItsName(node);
    if (node.binds && !outer.contains({&node.Scope(), node.name})) {
      numbers.emplace(std::pair(&node.Scope(), node.name), static_cast<int>(numbers.size()));
    }
  }
  variables_.resize(numbers.size());
  for (Node& node : nodes_) {
    if (!node.binds && node.kind != "Name") continue;
    for (const Node* scope = &node.Scope(); node.variable < 0; scope = &scope->Scope()) {
      const bool is_visible = scope->kind != "ClassDef" || scope == &node.Scope();
      const auto found = numbers.find({scope, node.name});
      if (is_visible && found != numbers.end()) node.variable = found->second;
      if (scope->owner == nullptr) break;
    }
    if (node.variable < 0) continue;
    Variable& variable = variables_[node.variable];
    if (node.binds) variable.bindings.push_back(&node);
    if (!node.binds || node.owner->kind == "AugAssign") variable.reads.push_back(&node);
  }
}

bool Syntax::IsOwn(const Node& name) const {
  return name.variable >= 0 && VariableOf(name).bindings.front()->kind != "alias";
}

std::string Syntax::IndentOf(const Node& statement) const {
  const std::size_t line = source_.rfind('\n', statement.begin) + 1;
  return source_.substr(line, source_.find_first_not_of(" \t", line) - line);
}

const Node* Syntax::StatementAt(int line) const {
  std::size_t start = 0;
  for (; line > 1 && start != std::string::npos; --line) start = source_.find('\n', start + 1);
  start = source_.find_first_not_of(" \t\n", start);
  const auto found = std::ranges::find_if(std::views::reverse(nodes_), [&](const Node& node) {
    return node.IsStatement() && node.begin <= start && start < node.end;
  });
  return found == nodes_.rend() ? nullptr : &*found;
}

int Syntax::LineOf(const Node& node) const {
  return 1 + static_cast<int>(std::ranges::count(source_.substr(0, node.begin), '\n'));
}

bool Syntax::ImportsFrom(const fs::path& folder) const {
  return std::ranges::any_of(nodes_, [&](const Node& node) {
    const bool is_plain = node.kind == "alias" && node.owner->kind == "Import";
    if (!is_plain && node.kind != "ImportFrom") return false;
    const std::string_view words = node.text.substr(is_plain ? 0 : node.text.find(' ') + 1);
    const std::string package(words.substr(0, words.find_first_of(". ")));
    return fs::exists(folder / (package + ".py")) || fs::is_directory(folder / package);
  });
}

std::unique_ptr<Syntax> Parse(const std::string& source, pool::Worker& worker, Spelling spelling) {
  const fs::path file = worker.folder() / "parsed.py";
  WriteFile(file, source);
  const protocol::ParseReply reply =
      worker.Run(protocol::ParseRequest{file, spelling == Spelling::kKept});
  return reply.IsDone() && IsTree(reply.nodes) ? std::make_unique<Syntax>(reply.source, reply.nodes)
                                               : nullptr;
}

}  // namespace branchsmith::reduce
