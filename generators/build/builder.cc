#include "generators/build/builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "generators/build/dense.h"
#include "generators/strings.h"

namespace branchsmith::generators {
namespace {

bool IsFunction(BlockKind kind) { return kind >= BlockKind::kFunction; }

bool IsMutable(const Type& type) {
  return !type.IsTensor() && !type.IsScalar() && type.kind != "any" && type.kind != "private";
}

}  // namespace

Builder::Builder(Rng& rng, const Policy& policy, const Probe* dense_probe)
    : rng_(rng),
      policy_(policy),
      probe_(dense_probe),
      swarm_(is_dense() ? DrawDenseSwarm(rng, policy) : DrawSwarm(rng, policy)) {
  state_.statements_left = swarm_.statements;
  state_.breaks_left = swarm_.breaks;
  state_.palette.rows = rng_.Within({2, 4});
  if (!policy_.support.Allows(Dtype::kFloat32)) {
    state_.palette.dtypes = {*policy_.support.dtypes.rbegin()};
  }
  if (!is_dense()) return;
  DrawDensePalette(*this, swarm_.needs_gradients);
  // Without a backward pass, a statement costs half as much.
  if (policy_.variety && !program().has_backward)
    state_.statements_left = swarm_.statements += rng_.Within({2, 5});
}

Program Builder::Build() && {
  RunSettings(&Construct::set_up);
  // The tries are bounded because, with few operators allowed, no construct may fit.
  for (int tries = 4 * swarm_.statements; state_.statements_left > 0 && tries > 0; --tries) {
    if (!swarm_.due.empty() && rng_.Percent(50)) AddDueStatements();
    Statements({1, 1});
  }
  AddDueStatements();
  if (palette().ends_in_error) AddRefusedStatement();
  EndStatements();
  if (is_dense()) {
    FinishDense();
    return std::move(*this).Take();
  }
  AddCallWithNewValues();
  RunSettings(&Construct::finish);

  int new_values = 1 + static_cast<int>(ConditionsIn(program().statements));
  for (int changes = rng_.Within(policy_.changes); changes + new_values > 0;) {
    if (rng_.Within({1, changes + new_values}) <= changes) {
      AddChangedCall();
      --changes;
    } else {
      AddCallWithNewValues();
      --new_values;
    }
  }
  return std::move(*this).Take();
}

void Builder::RunSettings(bool (*Construct::*hook)(Builder&)) {
  // A copy, since a setting may favour constructs.
  for (const Construct* each : std::vector(swarm_.constructs)) {
    if (each->*hook != nullptr && Attempt([&] { return (each->*hook)(*this); })) {
      program().settings.emplace(each->name);
    }
  }
}

void Builder::EndStatements() {
  program().statements = std::move(state_.scopes.front().statements);
  for (Id id = 0; id < program().variables.size(); ++id) {
    const Variable& variable = (*this)[id];
    // Globals, cells and attributes need not be returned: they are compared after each call.
    const bool dies_with_call =
        variable.home == Home::kLocal || IsRebindable(id) || variable.home == Home::kPrologue;
    if (state_.unread[id] && dies_with_call && IsVisible(id) && variable.type.kind != "private") {
      program().results.push_back(id);
    }
  }
}

void Builder::AddCallWithNewValues() {
  std::vector<Call>& calls = program().calls;
  calls.push_back({.values = static_cast<std::uint32_t>(rng_.Within({1, 9999})),
                   .rows = calls.empty() ? palette().rows : -1,
                   .contexts = calls.empty() ? std::vector<Code>() : calls.back().contexts});
}

bool Builder::AddChangedCall() {
  return TryConstructs([&](const Construct& each) {
    Call call{.construct = std::string(each.name), .contexts = program().calls.back().contexts};
    if (each.next_call == nullptr || !each.next_call(*this, call)) return false;
    program().calls.push_back(std::move(call));
    return true;
  });
}

bool Builder::Attempt(const Hook& hook) {
  State before = state_;
  state_.is_rejected = false;
  if (hook() && !state_.is_rejected) {
    state_.is_rejected = before.is_rejected;
    return true;
  }
  state_ = std::move(before);
  return false;
}

void Builder::RequireSupported(std::string_view code) {
  if (!policy_.support.AllowsCode(code, program().variables)) Reject();
}

bool Builder::TryConstructs(const std::function<bool(const Construct&)>& attempt) {
  std::vector<int> weights;
  for (const Construct* each : swarm_.constructs) {
    const bool is_used = each->Is(kIsBasic) || std::ranges::count(state_.used, each) > 0;
    weights.push_back(each->weight * (is_used ? 1 : policy_.unused_construct_boost));
  }
  while (std::ranges::max(weights) > 0) {
    const std::size_t index = rng_.Weighted(weights);
    weights[index] = 0;
    const Construct& chosen = *swarm_.constructs[index];
    const Construct outer = std::exchange(current_construct_, chosen);
    const bool fits = Attempt([&] {
      // Marked as used first, or it would still be boosted inside its own blocks.
      state_.used.push_back(&chosen);
      return attempt(chosen);
    });
    current_construct_ = outer;
    if (fits) return true;
  }
  return false;
}

bool Builder::TryStatement(const Construct& construct) {
  if (construct.statement == nullptr || (InPure() && !construct.Is(kIsPure))) return false;
  if (construct.Is(kBreaks)) {
    // A break in a loop sends the whole frame to eager, where nothing else is tested.
    if (state_.breaks_left-- <= 0 || (InLoop() && rng_.Percent(70))) return false;
  }
  return is_dense() ? TryDenseStatement(construct) : construct.statement(*this);
}

void Builder::Statements(Interval count) {
  for (int left = rng_.Within(count); left > 0; --left) {
    --state_.statements_left;
    TryConstructs([&](const Construct& each) { return TryStatement(each); });
    if (state_.statements_left <= 0) break;
  }
}

void Builder::MaybeBreakGraph() {
  const auto breaks = [&](const Construct& each) { return each.Is(kBreaks) && TryStatement(each); };
  if (rng_.Percent(60) && TryConstructs(breaks)) return;
  if (state_.statements_left > 0 && rng_.Percent(30)) Statements({1, 1});
}

bool Builder::Enclose(const std::function<void()>& fill) {
  return TryConstructs([&](const Construct& each) {
    state_.next_fill = fill;
    return TryStatement(each) && state_.next_fill == nullptr;
  });
}

Id Builder::Declare(Variable variable) {
  if (variable.type.IsTensor() && !policy_.support.Allows(variable.type.dtype)) Reject();
  program().variables.push_back(std::move(variable));
  state_.unread.push_back(false);
  return program().variables.size() - 1;
}

bool Builder::IsVisible(Id id) const {
  return state_.program.variables[id].home != Home::kLocal ||
         std::ranges::any_of(state_.scopes, [&](const Scope& scope) {
           return std::ranges::count(scope.defined, id) > 0;
         });
}

bool Builder::IsRebindable(Id id) const {
  for (const Scope& scope : std::views::reverse(state_.scopes)) {
    if (std::ranges::count(scope.defined, id) > 0) return true;
    if (scope.operand) return scope.operand == id;
  }
  return state_.program.variables[id].home == Home::kArgument;
}

std::optional<Id> Builder::Pick(const std::function<bool(Id)>& fits) {
  std::vector<int> weights(program().variables.size() + 1);
  for (Id id = 0; id < program().variables.size(); ++id) {
    if (fits(id)) weights[id] = state_.unread[id] ? policy_.unread_boost : 1;
  }
  if (std::ranges::max(weights) == 0) return std::nullopt;
  return rng_.Weighted(weights);
}

std::optional<Id> Builder::Find(const Predicate& predicate) {
  return Pick([&](Id id) { return predicate((*this)[id]) && IsVisible(id); });
}

std::optional<Id> Builder::FindRebindable(const Predicate& predicate) {
  return Pick([&](Id id) { return predicate((*this)[id]) && IsRebindable(id); });
}

std::optional<BlockKind> Builder::EnclosingFunction() const {
  for (const Scope& scope : std::views::reverse(state_.scopes)) {
    if (scope.kind && IsFunction(*scope.kind)) return scope.kind;
  }
  return std::nullopt;
}

bool Builder::InLoop() const {
  for (const Scope& scope : std::views::reverse(state_.scopes)) {
    if (scope.kind == BlockKind::kLoop) return true;
    if (scope.kind && IsFunction(*scope.kind)) break;
  }
  return false;
}

bool Builder::InPure() const {
  return std::ranges::count(state_.scopes, BlockKind::kPure, &Scope::kind) > 0;
}

std::vector<Id> Builder::TrackDefsAndUses(std::string_view line) {
  RequireSupported(line);
  const std::vector<Mention> mentions = Mentions(line);
  // A read in a condition does not count, since only one bit of the value reaches the results.
  const bool is_condition = Has(line, "$THRESHOLD");
  for (const auto& [id, binds] : mentions) {
    if (!binds && !is_condition) state_.unread[id] = IsMutable((*this)[id].type);
  }
  std::vector<Id> defined;
  for (const auto& [id, binds] : mentions) {
    if (!binds) continue;
    state_.unread[id] = true;
    if (IsVisible(id)) continue;
    state_.scopes.back().defined.push_back(id);
    defined.push_back(id);
  }
  return defined;
}

void Builder::Compose(Statement form, const std::function<Code(std::string_view)>& translate,
                      const std::function<void(std::size_t)>& fill) {
  static constexpr std::array kComparisons = {">", ">", "<", "<", ">=", "<="};
  const Code text = std::exchange(form.text, {});
  form.blocks.clear();
  std::vector<Id> visible_after;
  state_.scopes.emplace_back();
  for (const std::string_view original : Split(text, '\n')) {
    const Code line = translate(original);
    form.text += (form.text.empty() ? "" : "\n") + line;
    if (BlockKindOf(line)) {
      form.blocks.push_back(WriteBlock(line, [&] { fill(form.blocks.size()); }, visible_after));
    } else if (const std::vector<Id> defined = TrackDefsAndUses(line);
               DefinesForLater(text, line)) {
      visible_after.insert(visible_after.end(), defined.begin(), defined.end());
    }
  }
  state_.scopes.pop_back();
  while (form.conditions.size() < Occurrences(form.text, "$THRESHOLD")) {
    form.conditions.push_back({rng_.Pick(kComparisons)});
  }
  for (const Condition& each : form.conditions) RequireSupported(" " + each.comparison + " ");
  for (const Block& block : form.blocks) {
    // A variable that one arm assigns is unread after the statement, even if the other arm read it.
    for (const auto& [id, binds] : Mentions(block)) {
      if (binds && IsVisible(id)) Observe(id);
    }
  }
  Scope& scope = state_.scopes.back();
  scope.defined.insert(scope.defined.end(), visible_after.begin(), visible_after.end());
  scope.statements.push_back(std::move(form));
}

void Builder::Compose(std::string_view text,
                      const std::function<Code(std::string_view)>& translate) {
  const auto is_block = [](const Scope& scope) { return scope.kind.has_value(); };
  const bool has_room = state_.statements_left >= 0 &&
                        std::ranges::count_if(state_.scopes, is_block) < policy_.max_depth;
  const auto fill = [&](std::size_t) {
    if (!has_room) {
      Reject();
    } else if (state_.next_fill != nullptr) {
      std::exchange(state_.next_fill, nullptr)();
    } else {
      Statements(policy_.block_statements);
    }
  };
  Compose({std::string(current_construct_.name), current_construct_.Is(kIsPure), Code(text)},
          translate, fill);
}

Block Builder::WriteBlock(std::string_view line, const std::function<void()>& fill,
                          std::vector<Id>& visible_after) {
  Scope opened{.kind = BlockKindOf(line)};
  for (const Mention& operand : Mentions(line)) opened.operand = operand.variable;
  state_.scopes.push_back(opened);
  fill();
  // A copy, since a failed attempt in KeepLive replaces `state_`.
  const std::vector<Id> defined = state_.scopes.back().defined;
  if (opened.kind != BlockKind::kOpen) {
    for (const Id id : defined) {
      if (state_.unread[id] && (*this)[id].type.kind != "private") KeepLive(id);
    }
  }
  Block block = std::move(state_.scopes.back().statements);
  state_.scopes.pop_back();
  if (opened.kind == BlockKind::kOpen) {
    std::vector<Id>& own = state_.scopes.back().defined;
    own.insert(own.end(), defined.begin(), defined.end());
    visible_after.insert(visible_after.end(), defined.begin(), defined.end());
  }
  return block;
}

void Builder::KeepLive(Id value) {
  const auto write = [&](const Code& text, bool is_pure) {
    return Attempt([&] {
      Compose({"", is_pure, text}, [](std::string_view line) { return Code(line); }, nullptr);
      return true;
    });
  };
  const Type type = (*this)[value].type;
  const auto merge = [&](const char* reduction, const Predicate& fits) {
    const std::optional<Id> into = Pick([&](Id id) {
      const bool is_outer = std::ranges::count(state_.scopes.back().defined, id) == 0;
      return is_outer && IsRebindable(id) && (*this)[id].type.IsFloatTensor() && fits((*this)[id]);
    });
    return into && write(fmt::format("@{0} = ${0} + ${1}{2}", *into, value, reduction), true);
  };
  if (merge("", [&](const Variable& into) { return into.type == type; })) return;
  if (InPure()) {
    if (type.IsTensor()) merge(".sum()", [](const Variable&) { return true; });
    return;
  }
  std::optional<Id> log = Find([](const Variable& each) { return each.type.kind == "log"; });
  if (!log) log = Declare({"seen", {"log"}, Home::kPrologue, "[]"});
  write(fmt::format("${}.append(${})", *log, value), false);
}

}  // namespace branchsmith::generators
