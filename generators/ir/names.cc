#include "generators/ir/names.h"

#include <algorithm>
#include <iterator>

namespace branchsmith::generators {

Names::Names(const Program& program) : program_(program) {
  std::vector<Mention> own = Mentions(program.statements);
  for (const Id result : program.results) own.push_back({result});
  std::ranges::sort(own, {}, &Mention::variable);
  Add(own);
  for (const Mention& mention : own) {
    const bool is_new = parameters_.empty() || parameters_.back() != mention.variable;
    if (is_new && program.variables[mention.variable].home == Home::kArgument) {
      parameters_.push_back(mention.variable);
    }
  }
  for (const Code& context : program.contexts) Add(Mentions(context));
  for (const Call& call : program.calls) {
    for (const Code& context : call.contexts) Add(Mentions(context));
    for (const Code& change : call.changes) {
      if (HasEffect(change)) Add(Mentions(change));
    }
  }
}

void Names::Add(const std::vector<Mention>& mentions) {
  for (const Mention& mention : mentions) {
    if (names_.contains(mention.variable)) continue;
    const Variable& variable = program_.variables[mention.variable];
    const int uses = ++uses_[variable.name];
    names_[mention.variable] = variable.name + (uses == 1 ? "" : std::to_string(uses));
    Add(Mentions(variable.initial));
    order_.push_back(mention.variable);
  }
}

std::vector<Id> Names::In(Home home) const {
  std::vector<Id> ids;
  std::ranges::copy_if(order_, std::back_inserter(ids),
                       [&](Id id) { return program_.variables[id].home == home; });
  return ids;
}

bool Names::HasEffect(const Code& change) const {
  const std::vector<Mention> mentions = Mentions(change);
  return mentions.empty() || names_.contains(mentions.front().variable);
}

}  // namespace branchsmith::generators
