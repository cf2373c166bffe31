// A script with its tree and its variables.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "harness/pool/worker.h"

namespace branchsmith::reduce {

struct Node : protocol::SyntaxNode {
  [[nodiscard]] bool IsStatement() const;
  [[nodiscard]] bool IsScope() const;
  [[nodiscard]] bool Holds(const Node& other) const { return this <= &other && &other < after; }
  [[nodiscard]] std::vector<const Node*> In(std::string_view field) const;
  // The first in that field, or null.
  [[nodiscard]] const Node* Child(std::string_view field) const;
  // Its parent's children in the same field, itself included.
  [[nodiscard]] std::vector<const Node*> Siblings() const { return owner->In(field); }
  // The innermost statement and scope that contain it.
  [[nodiscard]] const Node& Statement() const;
  [[nodiscard]] const Node& Scope() const;
  // It and all that it holds.
  [[nodiscard]] std::vector<const Node*> Subtree() const;

  std::string_view text;
  const Node* owner = nullptr;
  const Node* after = nullptr;  // the end of its subtree, which follows it in memory
  std::vector<const Node*> children;
  int variable = -1;  // for a name that the script binds somewhere
  bool binds = false;
};

struct Variable {
  std::vector<const Node*> bindings;
  std::vector<const Node*> reads;
};

class Syntax {
 public:
  Syntax(std::string source, const std::vector<protocol::SyntaxNode>& nodes);
  Syntax(const Syntax&) = delete;
  Syntax& operator=(const Syntax&) = delete;

  [[nodiscard]] const std::string& source() const { return source_; }
  // Each before those that it holds. The first is the module.
  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
  [[nodiscard]] const Variable& VariableOf(const Node& name) const {
    return variables_.at(name.variable);
  }
  // Whether the script binds this name other than by importing it.
  [[nodiscard]] bool IsOwn(const Node& name) const;
  // The innermost statement that this line belongs to, or null.
  [[nodiscard]] const Node* StatementAt(int line) const;
  [[nodiscard]] int LineOf(const Node& node) const;
  // Whether it imports a module that lies in this folder.
  [[nodiscard]] bool ImportsFrom(const fs::path& folder) const;
  // The blanks before it on its line.
  [[nodiscard]] std::string IndentOf(const Node& statement) const;

 private:
  void Place(Node& node);
  void FindVariables();

  std::string source_;
  std::vector<Node> nodes_;
  std::vector<Variable> variables_;
};

// The plain one is that of Python's `ast.unparse`, without comments.
enum class Spelling : std::uint8_t { kPlain, kKept };

// Parses the source in the worker. Null if it is not Python.
std::unique_ptr<Syntax> Parse(const std::string& source, pool::Worker& worker,
                              Spelling spelling = Spelling::kPlain);

}  // namespace branchsmith::reduce
