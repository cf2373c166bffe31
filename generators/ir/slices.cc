#include "generators/ir/slices.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "generators/strings.h"

namespace branchsmith::generators {
namespace {

// Adds all that the statement mentions to `ids`, if it mentions one of them.
bool Spreads(const Statement& statement, std::set<Id>& ids) {
  const std::vector<Mention> mentions = Mentions(statement.text);
  if (std::ranges::none_of(mentions, [&](auto& each) { return ids.contains(each.variable); }))
    return false;
  for (const Mention& each : mentions) ids.insert(each.variable);
  return true;
}

// Any value may be a view of one that it was computed from, so only a write that shares nothing
// with the rest is known to be idle.
Program ConnectedTo(Program program, Id start) {
  std::set<Id> connected = {start};
  for (std::size_t known = 0; std::exchange(known, connected.size()) < connected.size();) {
    for (const Statement& statement : program.statements) Spreads(statement, connected);
  }
  std::erase_if(program.statements, [&](const auto& each) { return !Spreads(each, connected); });
  std::erase_if(program.results, [&](Id id) { return !connected.contains(id); });
  DropDead(program);
  return program;
}

}  // namespace

std::vector<Id> BoundBy(const Statement& statement) {
  std::vector<Id> ids;
  for (const auto& [id, binds] : Mentions(statement.text)) {
    if (binds) ids.push_back(id);
  }
  return ids;
}

bool MayWrite(const Statement& statement) {
  const std::string& text = statement.text;
  return BoundBy(statement).empty() || Has(text, "_(") || !Has(text, " = ") ||
         Has(text, "batch_norm") || Has(text, "max_norm=");
}

void DropDead(Program& program) {
  std::set<Id> needed(program.results.begin(), program.results.end());
  const auto is_needed = [&](Id id) { return needed.contains(id); };
  Block kept;
  for (const Statement& statement : std::views::reverse(program.statements)) {
    if (!MayWrite(statement) && std::ranges::none_of(BoundBy(statement), is_needed)) continue;
    for (const Mention& mention : Mentions(statement.text)) needed.insert(mention.variable);
    kept.insert(kept.begin(), statement);
  }
  program.statements = std::move(kept);
}

Program SliceForResult(Program program, Id result) {
  program.results = {result};
  return ConnectedTo(std::move(program), result);
}

Program SliceForGradient(Program program, Id input) {
  std::set<Id> later = {input};
  for (const Statement& statement : program.statements) {
    std::set<Id> all = later;
    if (!Spreads(statement, all)) continue;
    for (const Id id : BoundBy(statement)) later.insert(id);
    if (MayWrite(statement)) later = all;
  }
  std::erase_if(program.results, [&](Id id) { return !later.contains(id); });
  return ConnectedTo(std::move(program), input);
}

Program SliceForWrites(Program program, Id input) {
  program.results.clear();
  return ConnectedTo(std::move(program), input);
}

}  // namespace branchsmith::generators
