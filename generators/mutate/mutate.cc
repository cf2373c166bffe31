#include "generators/mutate/mutate.h"

#include <algorithm>
#include <array>
#include <map>

#include "generators/build/builder.h"
#include "generators/ir/edits.h"
#include "generators/mutate/graft.h"
#include "generators/mutate/mutate_dense.h"

namespace branchsmith::generators {
namespace {

enum class Edit : std::uint8_t {
  kNone,
  kInsert,
  kRemove,
  kReplace,
  kEnclose,
  kNewOperands,
  kSplice
};

class Mutator {
 public:
  Mutator(const Program& parent, const Program* donor, Rng& rng, const Policy& policy)
      : parent_(parent), donor_(donor), b_(rng, policy), grafter_(b_, parent) {
    using enum Edit;
    static constexpr std::array kEdits = {kInsert,  kInsert,  kInsert,  kRemove,
                                          kReplace, kEnclose, kEnclose, kNewOperands};
    const std::vector<const Statement*> all = Flatten(parent.statements);
    if (all.empty()) return;
    for (auto excess = std::ssize(all) - policy.max_mutated_statements; excess > 0; --excess) {
      edits_[rng.Pick(all)] = kRemove;
    }
    for (int left = rng.Within(policy.mutations); left > 0; --left) {
      const Statement* const place = rng.Pick(all);
      edits_[place] = donor != nullptr ? kSplice : rng.Pick(kEdits);
    }
  }

  Program Run() && {
    CopyBlock(parent_.statements);
    grafter_.ObserveResults();
    b_.EndStatements();
    CopySettings();
    CopyCalls();
    return std::move(b_).Take();
  }

 private:
  void CopyBlock(const Block& block) {
    for (const Statement& statement : block) {
      const auto found = edits_.find(&statement);
      const Edit edit = found == edits_.end() ? Edit::kNone : found->second;
      const auto copy = [&] {
        grafter_.Copy(
            statement, [&](const Block& nested) { CopyBlock(nested); }, edit == Edit::kNewOperands);
      };
      if (edit == Edit::kInsert || edit == Edit::kReplace) b_.Statements({1, 2});
      if (edit == Edit::kSplice) Splice();
      const bool is_done = edit == Edit::kRemove || edit == Edit::kReplace ||
                           (edit == Edit::kEnclose && b_.Enclose(copy));
      if (!is_done) copy();
    }
  }

  // Copies consecutive statements of the donor, since one often reads what the one before wrote.
  void Splice() {
    const Block& block = donor_->statements;
    if (block.empty()) return;
    Grafter grafter(b_, *donor_);
    const std::function<void(const Block&)> copy_all = [&](const Block& nested) {
      for (const Statement& each : nested) grafter.Copy(each, copy_all);
    };
    const std::size_t begin = b_.rng().Below(block.size());
    const std::size_t end = std::min(block.size(), begin + 1 + b_.rng().Below(4));
    for (std::size_t i = begin; i < end; ++i) grafter.Copy(block[i], copy_all, i == begin);
  }

  void CopySettings() {
    const auto is_excluded = [&](const std::string& name) { return b_.policy().Excludes(name); };
    if (std::ranges::any_of(parent_.settings, is_excluded)) return;
    Program& program = b_.program();
    for (const Code& each : parent_.contexts) program.contexts.push_back(grafter_.Import(each));
    program.has_backward = parent_.has_backward;
    program.options = parent_.options;
    program.is_decorated = parent_.is_decorated;
    program.settings = parent_.settings;
  }

  void CopyCalls() {
    for (Call call : parent_.calls) {
      for (Code& change : call.changes) change = grafter_.Import(change);
      for (Code& context : call.contexts) context = grafter_.Import(context);
      if (call.values != 0) call.values = b_.rng().Within({1, 9999});
      b_.program().calls.push_back(call);
    }
    const bool swaps_change = b_.rng().Percent(40);
    for (std::size_t i = parent_.calls.size(); i-- > 0;) {
      const std::string& construct = parent_.calls[i].construct;
      const bool is_dropped = construct.empty() ? i > 3 : swaps_change && b_.rng().Percent(60);
      if (is_dropped || b_.policy().Excludes(construct)) RemoveCall(b_.program(), i);
    }
    if (swaps_change) b_.AddChangedCall();
  }

  const Program& parent_;
  const Program* donor_;
  Builder b_;
  Grafter grafter_;
  std::map<const Statement*, Edit> edits_;
};

}  // namespace

bool Obeys(const Program& program, const Policy& policy) {
  bool is_focused = policy.focus.empty();
  for (const std::string& name : ConstructsIn(program)) {
    const Construct* const construct = ConstructNamed(name);
    if (construct == nullptr) continue;
    if (policy.Excludes(*construct)) return false;
    is_focused = is_focused || Policy::IsNamedIn(policy.focus, *construct);
  }
  return is_focused && std::ranges::all_of(Flatten(program.statements), [&](const Statement* each) {
           return policy.support.AllowsCode(each->text, program.variables);
         });
}

Program Mutate(const Program& parent, const Program* donor, Rng& rng, const Policy& policy,
               const Probe* probe) {
  if (donor != nullptr && donor->IsDense() != parent.IsDense()) donor = nullptr;
  if (parent.IsDense()) return MutateDense(parent, donor, rng, policy, *probe);
  return Mutator(parent, donor, rng, policy).Run();
}

}  // namespace branchsmith::generators
