#include "generators/ir/edits.h"

#include <algorithm>
#include <set>
#include <utility>

#include "generators/strings.h"

namespace branchsmith::generators {
namespace {

using Ids = std::set<Id>;

bool Replace(Block& block, const Statement* target, const Block& replacement) {
  for (auto at = block.begin(); at != block.end(); ++at) {
    if (&*at == target) {
      block.insert(block.erase(at), replacement.begin(), replacement.end());
      return true;
    }
    for (Block& nested : at->blocks) {
      if (Replace(nested, target, replacement)) return true;
    }
  }
  return false;
}

// Replaces a statement, then drops every statement that reads a local which is no longer defined.
class Pruner {
 public:
  explicit Pruner(Program& program) : program_(program) {}

  void Run(std::size_t statement, const Block& replacement) {
    const Statement* const target = Flatten(program_.statements).at(statement);
    RecordRemoved({*target});
    Replace(program_.statements, target, replacement);
    Ids visible;
    Prune(program_.statements, visible);
    std::vector<Id>& results = program_.results;
    for (const Id id : in_removed_code_) {
      const Variable& variable = program_.variables[id];
      const bool is_value = variable.home == Home::kLocal && variable.type.kind != "private";
      if (is_value && std::ranges::count(results, id) == 0) results.push_back(id);
    }
    std::erase_if(results, [&](Id id) { return !IsIn(visible, id); });
  }

 private:
  [[nodiscard]] bool IsIn(const Ids& visible, Id id) const {
    return program_.variables[id].home != Home::kLocal || visible.contains(id);
  }

  void RecordRemoved(const Block& removed) {
    for (const Mention& mention : Mentions(removed)) in_removed_code_.insert(mention.variable);
  }

  void Prune(Block& block, Ids& visible) {
    Block kept;
    for (Statement& statement : block) {
      if (Keeps(statement, visible)) {
        kept.push_back(std::move(statement));
      } else {
        RecordRemoved({statement});
      }
    }
    block = std::move(kept);
  }

  bool Keeps(Statement& statement, Ids& visible) {
    Ids own = visible;
    Ids later = visible;
    auto block = statement.blocks.begin();
    for (const std::string_view line : Split(statement.text, '\n')) {
      const std::vector<Mention> mentions = Mentions(line);
      const auto is_dangling = [&](const Mention& m) { return !m.binds && !IsIn(own, m.variable); };
      if (std::ranges::any_of(mentions, is_dangling)) return false;
      for (const Mention& mention : mentions) {
        if (own.insert(mention.variable).second && DefinesForLater(statement.text, line)) {
          later.insert(mention.variable);
        }
      }
      const std::optional<BlockKind> kind = BlockKindOf(line);
      if (!kind) continue;
      Ids inner = own;
      Prune(*block++, inner);
      if (kind != BlockKind::kOpen) continue;
      for (const Id id : inner) {
        if (own.insert(id).second) later.insert(id);
      }
    }
    visible = std::move(later);
    return true;
  }

  Program& program_;
  Ids in_removed_code_;
};

}  // namespace

void Remove(Program& program, std::size_t statement) { Pruner(program).Run(statement, {}); }

void Unwrap(Program& program, std::size_t statement, std::size_t block) {
  const std::vector<Block> blocks = Flatten(program.statements).at(statement)->blocks;
  Pruner(program).Run(statement, blocks.empty() ? Block() : blocks.at(block));
}

bool RemoveCall(Program& program, std::size_t call) {
  std::vector<Call>& calls = program.calls;
  const Call removed = calls.at(call);
  if (call == 0) {
    calls[0] = {.values = removed.values, .rows = removed.rows, .inputs = removed.inputs};
  } else {
    calls.erase(calls.begin() + static_cast<std::ptrdiff_t>(call));
  }
  // The calls after it that only inherited its contexts lose them too.
  const std::vector<Code> before = call == 0 ? std::vector<Code>() : calls[call - 1].contexts;
  for (std::size_t i = std::max<std::size_t>(call, 1);
       i < calls.size() && calls[i].contexts == removed.contexts; ++i) {
    calls[i].contexts = before;
  }
  return call > 0 || calls[0] != removed;
}

}  // namespace branchsmith::generators
