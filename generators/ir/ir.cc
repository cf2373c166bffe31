#include "generators/ir/ir.h"

namespace branchsmith::generators {
namespace {

template <typename MaybeConstBlock, typename Pointers>
void Collect(MaybeConstBlock& block, Pointers& all) {
  for (auto& statement : block) {
    all.push_back(&statement);
    for (auto& nested : statement.blocks) Collect(nested, all);
  }
}

}  // namespace

std::vector<Statement*> Flatten(Block& block) {
  std::vector<Statement*> all;
  Collect(block, all);
  return all;
}

std::vector<const Statement*> Flatten(const Block& block) {
  std::vector<const Statement*> all;
  Collect(block, all);
  return all;
}

std::vector<Mention> Mentions(const Block& block) {
  std::vector<Mention> all;
  for (const Statement* statement : Flatten(block)) {
    const std::vector<Mention> own = Mentions(statement->text);
    all.insert(all.end(), own.begin(), own.end());
  }
  return all;
}

std::size_t ConditionsIn(const Block& block) {
  std::size_t count = 0;
  for (const Statement* each : Flatten(block)) count += each->conditions.size();
  return count;
}

std::set<std::string> ConstructsIn(const Program& program) {
  std::set<std::string> names = program.settings;
  for (const Statement* statement : Flatten(program.statements)) names.insert(statement->construct);
  for (const Call& call : program.calls) names.insert(call.construct);
  names.erase("");
  // It only tells calibration that such a call may be left out.
  names.erase("new_inputs");
  return names;
}

}  // namespace branchsmith::generators
