#include "harness/reduce/early_returns.h"

#include <algorithm>
#include <array>
#include <utility>

namespace branchsmith::reduce {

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
