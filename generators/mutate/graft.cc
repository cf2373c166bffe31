#include "generators/mutate/graft.h"

#include "generators/build/values.h"
#include "generators/strings.h"

namespace branchsmith::generators {

bool Grafter::Copy(const Statement& statement, const std::function<void(const Block&)>& copy_block,
                   bool picks_new_operands) {
  if (b_.policy().Excludes(statement.construct) || (b_.InPure() && !statement.is_pure))
    return false;
  // Only in one-line statements: in a longer one, each line would pick different operands.
  picks_new_operands = picks_new_operands && !Has(statement.text, "\n");
  const auto translate = [&](std::string_view line) {
    // The reads come first, or `x = x + 1` could read the x that it defines.
    const Code read = Substitute(line, [&](const Hole& hole) {
      const std::optional<Id> id = hole.Variable();
      return id && !hole.binds ? Read(ForReading(*id, picks_new_operands)) : hole.Text();
    });
    return Substitute(read, [&](const Hole& hole) {
      const std::optional<Id> id = hole.Variable();
      return id && hole.binds ? Bind(ForBinding(*id)) : hole.Text();
    });
  };
  return b_.Attempt([&] {
    b_.Compose(statement, translate, [&](std::size_t i) { copy_block(statement.blocks[i]); });
    return true;
  });
}

Code Grafter::Import(std::string_view code) {
  return Substitute(code, [&](const Hole& hole) {
    const std::optional<Id> id = hole.Variable();
    if (!id) return hole.Text();
    return hole.binds ? Bind(Import(*id)) : Read(Import(*id));
  });
}

void Grafter::ObserveResults() {
  for (const Id id : source_.results) {
    const auto copy = b_.copies().find(&source_.variables[id]);
    if (copy != b_.copies().end()) b_.Observe(copy->second);
  }
}

Id Grafter::Import(Id id) {
  Variable variable = source_.variables[id];
  const auto [known, is_new] = b_.copies().try_emplace(&source_.variables[id]);
  if (!is_new) return known->second;
  const Id copy = known->second = b_.Declare(variable);
  variable.initial = Import(variable.initial);
  for (Offer& offer : variable.offers) offer.change = Import(offer.change);
  if (!Has(variable.initial, "$DATA")) b_.RequireSupported(variable.initial);
  b_[copy] = variable;
  return copy;
}

Id Grafter::ForReading(Id id, bool picks_new_operands) {
  const Variable& wanted = source_.variables[id];
  const auto known = b_.copies().find(&wanted);
  const bool has_copy = known != b_.copies().end() && b_.IsVisible(known->second);
  const bool is_replaceable = wanted.type.kind != "private" && wanted.flavour < Flavour::kPositive;
  if (has_copy && !(picks_new_operands && wanted.type.IsTensor())) return known->second;
  std::optional<Id> found;
  if (is_replaceable && (picks_new_operands || wanted.home == Home::kLocal)) {
    found = b_.Find([&](const Variable& each) { return each.type == wanted.type; });
    if (!found && wanted.type.IsTensor()) found = NewTensor(b_, wanted.type);
  }
  if (found && has_copy) return *found;
  if (found) return b_.copies()[&wanted] = *found;
  // The copy of an argument can be a local too, if a pure block has rebound it.
  const Id copy = Import(id);
  if (!b_.IsVisible(copy)) b_.Reject();
  return copy;
}

Id Grafter::ForBinding(Id id) {
  const Variable& wanted = source_.variables[id];
  const Id copy = Import(id);
  // The copy may be a global or lie outside a pure block. It cannot be rebound, so bind a new
  // local.
  const bool is_plain = wanted.home == Home::kLocal || wanted.home == Home::kArgument;
  if (!is_plain || !b_.IsVisible(copy) || b_.IsRebindable(copy)) return copy;
  return b_.copies()[&wanted] = b_.Declare({wanted.name, wanted.type});
}

}  // namespace branchsmith::generators
