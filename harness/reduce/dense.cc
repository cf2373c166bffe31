#include "harness/reduce/dense.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "generators/build/construct.h"
#include "generators/build/printer.h"
#include "generators/ir/edits.h"
#include "generators/strings.h"

namespace branchsmith::reduce {
namespace {

using generators::Home;
using generators::Id;
using generators::Mention;
using generators::Mentions;
using generators::Program;
using generators::Statement;
using DenseChange = std::function<void(Program&)>;
using DenseEdits = std::vector<Edit<DenseChange>>;

std::vector<Id> BoundBy(const Statement& statement) {
  std::vector<Id> ids;
  for (const auto& [id, binds] : Mentions(statement.text)) {
    if (binds) ids.push_back(id);
  }
  return ids;
}

bool MayWrite(const Statement& statement) {
  const std::string& text = statement.text;
  return BoundBy(statement).empty() || generators::Has(text, "_(") ||
         !generators::Has(text, " = ") || generators::Has(text, "batch_norm");
}

// Keeps what the results are computed from, and the writes to any of that.
void DropDead(Program& program) {
  std::set<Id> needed(program.results.begin(), program.results.end());
  generators::Block kept;
  for (auto each = program.statements.rbegin(); each != program.statements.rend(); ++each) {
    const auto is_needed = [&](Id id) { return needed.contains(id); };
    if (!MayWrite(*each) && std::ranges::none_of(BoundBy(*each), is_needed)) continue;
    for (const Mention& mention : Mentions(each->text)) needed.insert(mention.variable);
    kept.insert(kept.begin(), *each);
  }
  program.statements = std::move(kept);
}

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

DenseEdits DropCircumstances(const Program& program) {
  DenseEdits edits = {{"all",
                       [](Program& p) {
                         DropGradients(p);
                         p.compiler_options.clear();
                         p.options.clear();
                       }},
                      {"gradients", DropGradients},
                      {"options", [](Program& p) { p.compiler_options.clear(); }},
                      {"dynamic", [](Program& p) { p.options.clear(); }}};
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
               if (!generators::Has(each.initial, "$DATA") || each.home != Home::kArgument)
                 continue;
               each.initial = generators::Has(each.initial, "requires_grad")
                                  ? "$DATA.requires_grad_()"
                                  : "$DATA";
             }
           }},
          {"values", [](Program& p) { p.calls.back().inputs = generators::Inputs::kOrdinary; }}};
}

// A fault in how any kernel loads, loops or stores shows with any operator, and is one cause.
DenseEdits UsePlainOperator(const Program& program) {
  if (program.statements.size() != 1 || program.results.size() != 1) return {};
  DenseEdits edits;
  const Id result = program.results.front();
  for (const auto& [id, binds] : Mentions(program.statements.front().text)) {
    const std::string text = fmt::format("@{0} = ${1} + ${1}", result, id);
    if (!binds && edits.empty())
      edits.push_back({"plain", [=](Program& p) { p.statements.front().text = text; }});
  }
  return edits;
}

}  // namespace

Program ReduceDense(Program program, std::size_t call, std::optional<std::size_t> result,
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
  if (call < program.calls.size() &&
      attempt([&](Program& p) { KeepCall(p, call); }) != Answer::kKept)
    attempt([&](Program& p) { p.calls.resize(call + 1); });
  if (result && *result < program.results.size()) {
    attempt([&](Program& p) {
      p.results = {p.results[*result]};
      DropDead(p);
      DropGradients(p);
    });
  }
  std::vector<std::function<DenseEdits()>> passes;
  for (const auto pass : {DropCircumstances, EndEarlier, StartLater, DropStatements, UsePlainInputs,
                          UsePlainOperator})
    passes.emplace_back([&program, pass] { return pass(program); });
  Search<DenseChange>(passes, /*retried_passes=*/0, attempt);
  return program;
}

}  // namespace branchsmith::reduce
