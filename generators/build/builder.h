// Writes a program one statement at a time, and keeps track of what is visible where.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "generators/build/policy.h"
#include "generators/build/swarm.h"
#include "generators/ir/ir.h"
#include "generators/rng.h"

namespace branchsmith::generators {

// What this program's inputs are like. Constructs change it as they are set up.
struct Palette {
  std::vector<Dtype> dtypes = {Dtype::kFloat32};
  std::vector<Flavour> flavours = {Flavour::kPlain};
  std::vector<Home> homes = {Home::kArgument, Home::kArgument, Home::kArgument, Home::kGlobal};
  std::vector<int> sizes = {2, 3, 3, 4};
  std::vector<int> ranks = {1, 2, 2, 2, 2, 3};
  int rows = 3;
  int odd_layout_percent = 0;
};

// What a block computes and nothing in it reads is carried out of it, and what nothing reads at all
// is returned, so that every statement can show in the results.
class Builder {
 public:
  using Hook = std::function<bool()>;
  using Predicate = std::function<bool(const Variable&)>;

  Builder(Rng& rng, const Policy& policy);

  Program Build() &&;
  // For a program that is put together from outside: these two, with the calls in between.
  void EndStatements();
  Program Take() && { return std::move(state_.program); }

  Rng& rng() { return rng_; }
  [[nodiscard]] const Policy& policy() const { return policy_; }
  Program& program() { return state_.program; }
  Palette& palette() { return state_.palette; }
  Variable& operator[](Id id) { return state_.program.variables[id]; }
  // Which variable here stands for one of another program.
  std::map<const Variable*, Id>& copies() { return state_.copies; }

  // Runs `hook`, and undoes all that it did if it fails or is refused.
  bool Attempt(const Hook& hook);
  void Refuse() { state_.is_refused = true; }
  // Refuses code that the backend does not support.
  void Admit(std::string_view code);

  Id Declare(Variable variable);
  int NewSymbol() { return --state_.last_symbol; }
  // Favours values that nothing has read.
  std::optional<Id> Find(const Predicate& predicate);
  std::optional<Id> FindRebindable(const Predicate& predicate);
  [[nodiscard]] bool IsVisible(Id id) const;
  [[nodiscard]] bool IsRebindable(Id id) const;
  // For a value that a statement has changed without binding it.
  void Observe(Id id) { state_.unread[id] = true; }

  // The innermost block that is the body of a function; empty in the entry point's own.
  [[nodiscard]] std::optional<BlockKind> EnclosingFunction() const;
  [[nodiscard]] bool InLoop() const;
  [[nodiscard]] bool InPure() const;

  // Adds the statement `form`, with each line put through `translate` and each block written by
  // `fill`. Conditions that `form` lacks are drawn.
  void Compose(Statement form, const std::function<Code(std::string_view line)>& translate,
               const std::function<void(std::size_t block)>& fill);
  // The same for the construct that is at work.
  void Compose(std::string_view text, const std::function<Code(std::string_view line)>& translate);

  // Each draws from the program's constructs.
  void Statements(Interval count);
  // What stands between a write and a read: mostly a graph break.
  void Interlude();
  // A statement whose first block is written by `fill`. False if none fits.
  bool Enclose(const std::function<void()>& fill);
  bool AddChangedCall();
  void AddCallWithNewValues();

 private:
  struct Scope {
    std::optional<BlockKind> kind;  // empty for the entry point and for a statement's own names
    std::vector<Id> defined;
    std::optional<Id> subject;  // of a pure block
    Block statements;
  };
  struct State {
    Program program;
    Palette palette;
    std::vector<Scope> scopes = {{}};
    std::vector<bool> unread;  // by variable
    std::map<const Variable*, Id> copies;
    std::vector<const Construct*> used;
    std::function<void()> next_fill;
    int statements_left = 0;
    int breaks_left = 0;
    int last_symbol = kRows;
    bool is_refused = false;
  };

  // Offers the constructs in a weighted random order until `attempt` succeeds with one.
  bool TryConstructs(const std::function<bool(const Construct&)>& attempt);
  bool TryStatement(const Construct& construct);
  void RunSettings(bool (*Construct::*hook)(Builder&));
  std::optional<Id> Pick(const std::function<bool(Id)>& fits);
  // Returns the variables that the line defines.
  std::vector<Id> Note(std::string_view line);
  Block WriteBlock(std::string_view line, const std::function<void()>& fill,
                   std::vector<Id>& outliving);
  void CarryOut(Id value);

  Rng& rng_;
  const Policy& policy_;
  Swarm swarm_;
  State state_;
  Construct at_work_;
};

}  // namespace branchsmith::generators
