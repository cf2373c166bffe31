#include "harness/reduce/program.h"

#include <fmt/format.h>

#include <set>
#include <span>
#include <utility>

#include "generators/build/printer.h"
#include "generators/ir/edits.h"

namespace branchsmith::reduce {
namespace {

using generators::Block;
using generators::Home;
using generators::Program;
using generators::Statement;
using ProgramChange = std::function<void(Program&)>;
using ProgramEdits = std::vector<Edit<ProgramChange>>;

template <class T>
void EraseAt(std::vector<T>& items, std::size_t index) {
  items.erase(items.begin() + static_cast<std::ptrdiff_t>(index));
}

void MergeFirstCalls(Program& program) {
  const generators::Call first = program.calls.front();
  EraseAt(program.calls, 0);
  generators::Call& merged = program.calls.front();
  if (merged.values == 0) merged.values = first.values;
  if (merged.rows < 0) merged.rows = first.rows;
  merged.changes.insert(merged.changes.begin(), first.changes.begin(), first.changes.end());
}

// Runs first, since fewer calls make every later attempt cheaper.
ProgramEdits DropCalls(const Program& program) {
  ProgramEdits edits;
  for (std::size_t kept = 1; kept < program.calls.size(); kept *= 2) {
    edits.push_back({fmt::format("keep {}", kept), [=](Program& p) { p.calls.resize(kept); }});
  }
  for (std::size_t call = program.calls.size(); call-- > 0;) {
    edits.push_back(
        {fmt::format("{} {}", program.calls[call].construct, program.calls[call].values),
         [=](Program& p) { RemoveCall(p, call); }});
  }
  // The second call may be all that matters, with what it inherits from the first.
  if (program.calls.size() > 1) edits.push_back({"merge", MergeFirstCalls});
  return edits;
}

ProgramEdits DropSettings(const Program& program) {
  ProgramEdits edits = {{"backward", [](Program& p) { p.has_backward = false; }},
                        {"options", [](Program& p) { p.options.clear(); }}};
  for (std::size_t i = program.contexts.size(); i-- > 0;) {
    edits.push_back({program.contexts[i], [=](Program& p) { EraseAt(p.contexts, i); }});
  }
  return edits;
}

void RemoveRun(Program& program, std::size_t begin, std::size_t end) {
  while (end-- > begin) {
    const auto before = std::span(program.statements).first(end);
    const Block block(before.begin(), before.end());
    Remove(program, Flatten(block).size());
  }
}

// Most statements are irrelevant to the bug, so try dropping many at once before single ones.
ProgramEdits DropRuns(const Program& program) {
  ProgramEdits edits;
  const Block& all = program.statements;
  for (const auto& [begin, end] : Runs(all.size())) {
    if (end - begin == 1 || end - begin == all.size()) continue;
    edits.push_back({all[begin].text + all[end - 1].text,
                     [begin = begin, end = end](Program& p) { RemoveRun(p, begin, end); }});
  }
  return edits;
}

ProgramEdits DropOrUnwrap(const Program& program) {
  ProgramEdits edits;
  const std::vector<const Statement*> statements = Flatten(program.statements);
  for (std::size_t index = statements.size(); index-- > 0;) {
    const Statement& statement = *statements[index];
    edits.push_back({statement.text, [=](Program& p) { Remove(p, index); }});
    for (std::size_t block = 0; block < statement.blocks.size(); ++block) {
      edits.push_back({statement.text, [=](Program& p) { Unwrap(p, index, block); }});
    }
  }
  return edits;
}

// Turns attributes and closure cells into globals, which need no class or factory around them.
ProgramEdits UseGlobals(const Program& /*program*/) {
  const auto from = [](Home home) {
    return [home](Program& p) {
      for (generators::Variable& each : p.variables) {
        if (each.home == home) each.home = Home::kGlobal;
      }
    };
  };
  return {{"attributes", from(Home::kAttribute)},
          {"cells", from(Home::kCell)},
          {"decorator", [](Program& p) { p.is_decorated = true; }}};
}

}  // namespace

Program ReduceProgram(Program program, const std::function<Answer(const Program&)>& judge) {
  std::set<std::string> tried = {Print(program, {}).source};
  std::vector<std::function<ProgramEdits()>> passes;
  for (const auto pass : {DropCalls, DropSettings, DropRuns, DropOrUnwrap, UseGlobals}) {
    passes.emplace_back([&program, pass] { return pass(program); });
  }
  // The passes on syntax will try again what loses the failure here.
  Search<ProgramChange>(passes, /*retried_passes=*/0, [&](const ProgramChange& change) {
    Program edited = program;
    change(edited);
    if (!tried.insert(Print(edited, {}).source).second) return Answer::kRefused;
    const Answer answer = judge(edited);
    if (answer == Answer::kKept) program = std::move(edited);
    return answer;
  });
  return program;
}

}  // namespace branchsmith::reduce
