#include "harness/blame/set_up.h"

#include <algorithm>
#include <regex>
#include <set>
#include <vector>

#include "harness/triage/cause/python_files.h"

namespace branchsmith::blame {
namespace {

using reduce::Node;

// The `a` of `a.b[c].d(e)`.
const Node* RootOf(const Node* node) {
  const Node* inner = node->Child(node->kind == "Call" ? "func" : "value");
  return inner == nullptr ? node : RootOf(inner);
}

bool Registers(const Node& call) {
  static const std::regex verbs(
      R"(\b(set_\w+|use_\w+|_?register\w*|impl\w*|define|custom_op|allow_in_graph|patch)\b)");
  const std::string callee((call.kind == "Call" ? call.Child("func") : &call)->text);
  return std::regex_search(callee, verbs);
}

class Slice {
 public:
  explicit Slice(const reduce::Syntax& script) : script_(script) {}

  void Keep(const Node& node) {
    const Node* top = &node;
    while (top->owner->owner != nullptr) top = top->owner;
    // What lies in a loop or under `if __name__ == "__main__"` may be the whole program.
    if (top != &node.Statement() && top->kind != "Try") return;
    if (!kept_.insert(top).second) return;
    for (const Node* each : top->Subtree()) {
      if (each->variable >= 0 && !each->binds) KeepDefinitions(*each);
    }
  }

  void KeepDefinitions(const Node& name) {
    for (const Node* binding : script_.VariableOf(name).bindings) {
      if (binding->Scope().owner == nullptr) Keep(*binding);
    }
  }

  [[nodiscard]] bool Prepares(const Node& statement) const {
    if (std::ranges::any_of(statement.In("decorator_list"), [](auto* x) { return Registers(*x); }))
      return true;
    if (statement.kind == "Expr") {
      const Node& call = *statement.Child("value");
      const bool extends_path = call.text.starts_with("sys.path.");
      return call.kind == "Call" && (extends_path || (Registers(call) && IsTorchs(*RootOf(&call))));
    }
    const Node* target = statement.Child(statement.kind == "Assign" ? "targets" : "target");
    return statement.kind.ends_with("Assign") && target->kind != "Name" &&
           IsTorchs(*RootOf(target));
  }

  [[nodiscard]] std::string Text() const {
    std::string text;
    for (const Node* statement : kept_) {
      const std::string gap = statement->IsScope() ? "\n\n" : "";
      text += (text.ends_with(gap) ? "" : gap) + std::string(statement->text) + "\n" + gap;
    }
    return text;
  }

 private:
  // Whether it is imported, or a custom operator or a library of them.
  [[nodiscard]] bool IsTorchs(const Node& name) const {
    if (name.variable < 0) return false;
    const Node& statement = script_.VariableOf(name).bindings.front()->Statement();
    return !script_.IsOwn(name) || statement.text.find("library.") != std::string::npos ||
           statement.text.find("Library(") != std::string::npos;
  }

  const reduce::Syntax& script_;
  std::set<const Node*> kept_;  // in the order of the script
};

}  // namespace

std::string SetUpOf(const reduce::Syntax& script, const fs::path& home, const std::string& user) {
  Slice slice(script);
  for (const Node& node : script.nodes()) {
    if (node.owner == nullptr || node.Scope().owner != nullptr) continue;
    const auto is_named = [&] {
      return std::regex_search(user, std::regex(R"((^|[^\w.]))" + node.name + R"((?!\w))"));
    };
    const Node* target = node.Child("targets");
    const bool is_repeated =
        target != nullptr && user.find("." + target->name + " = ") != std::string::npos;
    if (node.kind == "alias" || (node.binds && is_named()) ||
        (node.IsStatement() && slice.Prepares(node) && !is_repeated))
      slice.Keep(node);
  }
  const std::string text = slice.Text();
  // Imports from `__future__` have to come first.
  const std::size_t future = text.rfind("from __future__");
  return std::string(text).insert(future == std::string::npos ? 0 : text.find('\n', future) + 1,
                                  triage::LinesForHome(script, home));
}

}  // namespace branchsmith::blame
