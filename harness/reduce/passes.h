// The passes on Python syntax. Their edits need not give a script that runs, or even parses.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/reduce/search.h"
#include "harness/reduce/syntax.h"

namespace branchsmith::reduce {

struct Replacement {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string text;
};
using Rewrite = std::vector<Replacement>;
using Rewrites = std::vector<Edit<Rewrite>>;

inline Replacement Instead(const Node& node, std::string_view text) {
  return {node.begin, node.end, std::string(text)};
}
inline std::string InBrackets(const Node& node) { return "(" + std::string(node.text) + ")"; }

// statements.cc
Rewrites DropUnused(const Syntax& syntax);
Rewrites DropStatements(const Syntax& syntax);
Rewrites UnwrapBlocks(const Syntax& syntax);
Rewrites UsePlainStatements(const Syntax& syntax);
// expressions.cc
Rewrites DropItems(const Syntax& syntax);
Rewrites KeepOperands(const Syntax& syntax);
Rewrites SimplifyData(const Syntax& syntax);
Rewrites UsePlainOperators(const Syntax& syntax);
// inlining.cc
Rewrites DropParameters(const Syntax& syntax);
Rewrites InlineVariables(const Syntax& syntax);
Rewrites InlineLambdas(const Syntax& syntax);
Rewrites InlineFunctions(const Syntax& syntax);

// Takes the items [begin, end) out of a list with commas.
Replacement WithoutItems(const std::vector<const Node*>& items, std::size_t begin, std::size_t end);
// The block's statements, for a place that is indented like `statement`.
std::string Lifted(const Syntax& syntax, const std::vector<const Node*>& block,
                   const Node& statement);

// One script for each call or operator in a function, which returns that value at once. This
// exposes a wrong value that showed only indirectly, such as by taking the other arm of a branch.
std::vector<std::string> EarlyReturns(const Syntax& syntax);

}  // namespace branchsmith::reduce
