#include "generators/mutate/without.h"

#include <algorithm>

#include "generators/ir/edits.h"
#include "generators/operators/supported_operators.h"

namespace branchsmith::generators {
namespace {

bool Uses(const Code& code, const std::set<std::string>& words,
          const std::vector<Variable>& variables, std::set<Id>& seen) {
  const auto is_listed = [&](std::string_view word) { return words.contains(std::string(word)); };
  const auto is_defined_with_one = [&](const Mention& mention) {
    const Variable& variable = variables[mention.variable];
    // A tensor's initial value is computed outside the compiled code, so it does not count.
    return !variable.type.IsTensor() && seen.insert(mention.variable).second &&
           Uses(variable.initial, words, variables, seen);
  };
  return std::ranges::any_of(Identifiers(code), is_listed) ||
         std::ranges::any_of(OperatorsIn(code, variables), is_listed) ||
         std::ranges::any_of(Mentions(code), is_defined_with_one);
}

}  // namespace

Program Without(Program program, const std::set<std::string>& words) {
  const auto uses = [&](const Code& code) {
    std::set<Id> seen;
    return Uses(code, words, program.variables, seen);
  };
  for (std::size_t index = Flatten(program.statements).size(); index-- > 0;) {
    const std::vector<Statement*> statements = Flatten(program.statements);
    if (index < statements.size() && uses(statements[index]->text)) Unwrap(program, index);
  }
  std::erase_if(program.contexts, uses);
  for (Call& call : program.calls) {
    std::erase_if(call.contexts, uses);
    std::erase_if(call.changes, uses);
  }
  return program;
}

}  // namespace branchsmith::generators
