#include "generators/shrink.h"

#include <algorithm>
#include <set>
#include <utility>

#include "generators/edits.h"
#include "generators/printer.h"

namespace branchsmith::generators {
namespace {

class Shrinker {
 public:
  Shrinker(Program program, const std::function<bool(const Program&)>& holds)
      : best_(std::move(program)), holds_(holds), tried_{Print(best_, {}).source} {}

  Program Run() && {
    for (Program before; before != best_;) {
      before = best_;
      DropCalls();
      DropSettings();
      DropStatements();
      DropResults();
      SimplifyStatements();
      BringValuesHome();
    }
    return std::move(best_);
  }

 private:
  bool Try(const std::function<void(Program&)>& edit) {
    Program edited = best_;
    edit(edited);
    if (!tried_.insert(Print(edited, {}).source).second || !holds_(edited)) return false;
    best_ = std::move(edited);
    return true;
  }

  // First, since every later try pays for each call.
  void DropCalls() {
    for (std::size_t kept = 1; kept < best_.calls.size(); kept *= 2) {
      if (Try([&](Program& p) { p.calls.resize(kept); })) break;
    }
    for (std::size_t call = best_.calls.size(); call-- > 0;) {
      Try([&](Program& p) { RemoveCall(p, call); });
    }
    // The second call may be all that matters, with what it inherits from the first.
    while (best_.calls.size() > 1 && Try(MergeFirstCalls)) {
    }
  }

  static void MergeFirstCalls(Program& program) {
    const Call first = program.calls.front();
    program.calls.erase(program.calls.begin());
    Call& merged = program.calls.front();
    if (merged.values == 0) merged.values = first.values;
    if (merged.rows < 0) merged.rows = first.rows;
    merged.changes.insert(merged.changes.begin(), first.changes.begin(), first.changes.end());
  }

  void DropSettings() {
    Try([](Program& p) { p.has_backward = false; });
    Try([](Program& p) { p.options.clear(); });
    for (std::size_t i = best_.contexts.size(); i-- > 0;) {
      Try([&](Program& p) {
        p.contexts.erase(p.contexts.begin() + static_cast<std::ptrdiff_t>(i));
      });
    }
  }

  void DropStatements() {
    // Most statements have nothing to do with it, so runs of them go before single ones.
    for (std::size_t run = best_.statements.size() / 2; run > 1; run /= 2) {
      for (std::size_t end = best_.statements.size(); end >= run; end -= run) {
        end = std::min(end, best_.statements.size());
        if (end < run) break;
        Try([&](Program& p) { RemoveRun(p, end - run, end); });
      }
    }
    for (std::size_t index = Flatten(best_.statements).size(); index-- > 0;) {
      if (index >= Flatten(best_.statements).size()) continue;
      const std::size_t blocks = Flatten(best_.statements)[index]->blocks.size();
      bool is_gone = Try([&](Program& p) { Remove(p, index); });
      for (std::size_t block = 0; !is_gone && block < blocks; ++block) {
        is_gone = Try([&](Program& p) { Unwrap(p, index, block); });
      }
    }
  }

  static void RemoveRun(Program& program, std::size_t begin, std::size_t end) {
    while (end-- > begin) {
      const Block before(program.statements.begin(),
                         program.statements.begin() + static_cast<std::ptrdiff_t>(end));
      Remove(program, Flatten(before).size());
    }
  }

  void DropResults() {
    for (std::size_t i = best_.results.size(); i-- > 0 && best_.results.size() > 1;) {
      Try([&](Program& p) { p.results.erase(p.results.begin() + static_cast<std::ptrdiff_t>(i)); });
    }
  }

  // A statement may be needed only so that there is a graph, as in `t = x.erfinv()`.
  void SimplifyStatements() {
    for (std::size_t index = 0; index < Flatten(best_.statements).size(); ++index) {
      const Statement& statement = *Flatten(best_.statements)[index];
      const std::vector<Mention> mentions = Mentions(statement.text);
      const auto source = std::ranges::find_if(mentions, [&](const Mention& each) {
        return !each.binds && best_.variables[each.variable].type.IsTensor();
      });
      if (source == mentions.end() || Has(statement.text, "\n")) continue;
      const Code copy = Bind(mentions[0].binds ? mentions[0].variable : source->variable) + " = " +
                        Read(source->variable) + ".clone()";
      if (std::ranges::count(mentions, true, &Mention::binds) > (mentions[0].binds ? 1 : 0))
        continue;
      Try([&](Program& p) { *Flatten(p.statements)[index] = {.is_pure = true, .text = copy}; });
    }
  }

  // An attribute or a cell costs a class or a factory around the entry point.
  void BringValuesHome() {
    for (const Home home : {Home::kAttribute, Home::kCell}) {
      Try([&](Program& p) {
        for (Variable& each : p.variables) {
          if (each.home == home) each.home = Home::kGlobal;
        }
      });
    }
  }

  Program best_;
  const std::function<bool(const Program&)>& holds_;
  std::set<std::string> tried_;
};

}  // namespace

Program Shrink(Program program, const std::function<bool(const Program&)>& holds) {
  return Shrinker(std::move(program), holds).Run();
}

}  // namespace branchsmith::generators
