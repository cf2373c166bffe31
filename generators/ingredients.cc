#include "generators/ingredients.h"

#include <algorithm>

#include "generators/construct.h"
#include "generators/edits.h"
#include "generators/support.h"

namespace branchsmith::generators {
namespace {

// "torch.no_grad", or a switch such as "nested_graph_breaks".
std::string NameOfContext(const Code& context, const Program& program) {
  const Code text = Substitute(context, [&](const Hole& hole) {
    return hole.Variable() ? program.variables[*hole.Variable()].name : hole.Text();
  });
  const std::size_t start = Has(text, "config.patch(") ? text.find('(') + 1 : 0;
  return text.substr(start, text.find_first_of("(=", start) - start);
}

bool IsCommon(const std::string& name) {
  const Construct* const construct = ConstructNamed(name);
  return construct == nullptr || construct->family == "tensors" || construct->Is(kBreaks) ||
         construct->Is(kIsBasic) || name == "active_mode";
}

Words WordsOf(const Statement& statement, const Program& program) {
  Words words = OperatorsIn(statement.text, program.variables);
  words.insert(statement.construct);
  return words;
}

}  // namespace

Words PythonIngredients(const Program& program) {
  Words words;
  for (const Statement* each : Flatten(program.statements)) words.insert(each->construct);
  for (const Call& call : program.calls) words.insert(call.construct);
  std::erase_if(words, IsCommon);
  for (const Code& context : program.contexts) words.insert(NameOfContext(context, program));
  for (const Call& call : program.calls) {
    for (const Code& context : call.contexts) words.insert(NameOfContext(context, program));
  }
  return words;
}

Words LastOperators(const Program& program) {
  Words words;
  for (const Statement* each : Flatten(program.statements)) {
    Words own = each->construct.empty() ? Words() : OperatorsIn(each->text, program.variables);
    if (!own.empty()) words = std::move(own);
  }
  return words;
}

Words AllIngredients(const Program& program) {
  Words words = PythonIngredients(program);
  for (const Statement* each : Flatten(program.statements)) words.merge(WordsOf(*each, program));
  return words;
}

Program Without(Program program, const Words& words) {
  const auto is_listed = [&](const std::string& word) { return words.contains(word); };
  for (std::size_t index = Flatten(program.statements).size(); index-- > 0;) {
    if (std::ranges::any_of(WordsOf(*Flatten(program.statements)[index], program), is_listed)) {
      Unwrap(program, index);
    }
  }
  const auto drop_contexts = [&](std::vector<Code>& contexts) {
    std::erase_if(contexts,
                  [&](const Code& each) { return is_listed(NameOfContext(each, program)); });
  };
  drop_contexts(program.contexts);
  for (std::size_t call = program.calls.size(); call-- > 0;) {
    drop_contexts(program.calls[call].contexts);
    if (is_listed(program.calls[call].construct)) RemoveCall(program, call);
  }
  return program;
}

}  // namespace branchsmith::generators
