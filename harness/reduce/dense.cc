#include "harness/reduce/dense.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "generators/build/construct.h"
#include "generators/build/printer.h"
#include "generators/ir/edits.h"
#include "generators/ir/slices.h"
#include "generators/strings.h"

namespace branchsmith::reduce {
namespace {

using generators::BoundBy;
using generators::Home;
using generators::Id;
using generators::MayWrite;
using generators::Mentions;
using generators::Program;
using generators::Statement;
using DenseChange = std::function<void(Program&)>;
using DenseEdits = std::vector<Edit<DenseChange>>;

void KeepCall(Program& program, std::size_t call) {
  generators::Call kept = program.calls.at(call);
  kept.rows = std::max(kept.rows, 0);
  program.calls = {kept};
}

void ReturnOnly(Program& program, std::size_t statement) {
  program.results = BoundBy(program.statements[statement]);
  program.statements.resize(statement + 1);
  DropDead(program);
}

// What the statement computes is passed in instead.
void TurnIntoInputs(Program& program, std::size_t statement) {
  for (const Id id : BoundBy(program.statements[statement])) {
    generators::Variable& variable = program.variables[id];
    if (variable.home != Home::kLocal || !variable.type.IsTensor()) continue;
    const bool has_gradient = program.has_backward && variable.type.IsFloatTensor();
    variable = {.name = "x",
                .type = variable.type,
                .home = Home::kArgument,
                .initial = has_gradient ? "$DATA.requires_grad_()" : "$DATA",
                .salt = static_cast<std::uint32_t>(id),
                .is_renewed = true};
    std::erase(program.results, id);
  }
  program.statements.erase(program.statements.begin() + static_cast<std::ptrdiff_t>(statement));
  DropDead(program);
}

void DropGradients(Program& program) {
  program.has_backward = false;
  for (generators::Variable& each : program.variables)
    each.initial.erase(std::min(each.initial.size(), each.initial.find(".requires_grad_()")));
}

void DropSettings(Program& program) {
  program.compiler_options.clear();
  program.options.clear();
}

DenseEdits DropCircumstances(const Program& program, bool needs_gradients) {
  DenseEdits edits = {{"settings", DropSettings},
                      {"dynamic", [](Program& p) { p.options.clear(); }}};
  if (!needs_gradients) edits.push_back({"gradients", DropGradients});
  for (const auto& [name, value] : program.compiler_options)
    edits.push_back({name, [name = name](Program& p) { p.compiler_options.erase(name); }});
  return edits;
}

// A fault is at the first value that is wrong, so the earliest is tried first.
DenseEdits EndEarlier(const Program& program) {
  DenseEdits edits;
  for (std::size_t index = 0; index < program.statements.size(); ++index) {
    if (!BoundBy(program.statements[index]).empty())
      edits.push_back({program.statements[index].text, [=](Program& p) { ReturnOnly(p, index); }});
  }
  return edits;
}

DenseEdits StartLater(const Program& program) {
  DenseEdits edits;
  for (std::size_t index = program.statements.size(); index-- > 0;) {
    const Statement& statement = program.statements[index];
    if (program.statements.size() == 1) break;
    edits.push_back({statement.text, [=](Program& p) { TurnIntoInputs(p, index); }});
  }
  return edits;
}

DenseEdits DropStatements(const Program& program) {
  DenseEdits edits;
  const bool has_writes = std::ranges::any_of(program.statements, MayWrite);
  for (std::size_t index = program.statements.size(); has_writes && index-- > 0;)
    edits.push_back({program.statements[index].text, [=](Program& p) { Remove(p, index); }});
  return edits;
}

DenseEdits UsePlainInputs(const Program& /*program*/) {
  return {{"layouts",
           [](Program& p) {
             for (generators::Variable& each : p.variables) {
               if (!generators::Has(each.initial, "$DATA") || each.home != Home::kArgument ||
                   each.initial.starts_with("torch.complex("))
                 continue;
               each.initial = generators::Has(each.initial, "requires_grad")
                                  ? "$DATA.requires_grad_()"
                                  : "$DATA";
             }
           }},
          {"values", [](Program& p) { p.calls.back().inputs = generators::Inputs::kOrdinary; }}};
}

// Integers are part of a cause only if floats do not show it.
DenseEdits UseFloats(const Program& program) {
  const auto is_float = [&](const generators::Mention& each) {
    return !each.binds && program.variables[each.variable].type.IsFloatTensor();
  };
  if (std::ranges::any_of(Mentions(program.statements), is_float)) return {};
  return {{"floats", [](Program& p) {
             for (generators::Variable& each : p.variables) {
               if (each.type.IsTensor()) each.type.dtype = generators::Dtype::kFloat32;
             }
           }}};
}

// A fault in how any kernel loads, loops or stores shows with any operator, and is one cause.
DenseEdits UsePlainOperator(const Program& program) {
  if (program.statements.size() != 1 || program.results.size() != 1) return {};
  std::vector<Id> operands;
  for (const auto& [id, binds] : Mentions(program.statements.front().text)) {
    if (!binds && std::ranges::count(operands, id) == 0) operands.push_back(id);
  }
  DenseEdits edits;
  // Two operands with other layouts are read in tiles, and one alone is not.
  for (const Id other : operands | std::views::take(2) | std::views::reverse) {
    const std::string text =
        fmt::format("@{} = ${} + ${}", program.results.front(), operands.front(), other);
    edits.push_back({text, [=](Program& p) { p.statements.front().text = text; }});
  }
  return edits;
}

}  // namespace

Program ReduceDense(Program program, const DenseFailure& failure,
                    const std::function<Answer(const Program&)>& judge) {
  std::set<std::string> tried = {Print(program, {}).source};
  const auto attempt = [&](const DenseChange& change) {
    Program edited = program;
    change(edited);
    if (edited.statements.empty() || !tried.insert(Print(edited, {}).source).second)
      return Answer::kRefused;
    const Answer answer = judge(edited);
    if (answer == Answer::kKept) program = std::move(edited);
    return answer;
  };
  // Most failures need no more than this, which then saves several compilations.
  const auto keep_least = [&](Program& p) {
    p = failure.slice;
    KeepCall(p, failure.call);
    DropSettings(p);
    if (!failure.is_backward) DropGradients(p);
  };
  if (attempt(keep_least) != Answer::kKept) {
    if (attempt([&](Program& p) { KeepCall(p, failure.call); }) != Answer::kKept)
      attempt([&](Program& p) { p.calls.resize(failure.call + 1); });
    attempt([&](Program& p) {
      p.statements = failure.slice.statements;
      p.results = failure.slice.results;
    });
  }
  std::vector<std::function<DenseEdits()>> passes;
  passes.emplace_back([&] { return DropCircumstances(program, failure.is_backward); });
  std::vector<DenseEdits (*)(const Program&)> chosen = {
      EndEarlier, StartLater, DropStatements, UsePlainInputs, UsePlainOperator, UseFloats};
  // A sweep asks about one operator in one dtype, so both stay.
  if (!program.subject.empty()) chosen = {EndEarlier, UsePlainInputs};
  for (const auto pass : chosen) passes.emplace_back([&program, pass] { return pass(program); });
  Search<DenseChange>(passes, /*retried_passes=*/0, attempt);
  return program;
}

}  // namespace branchsmith::reduce
