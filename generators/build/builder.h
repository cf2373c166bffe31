// Writes a program one statement at a time, and keeps track of what is visible where.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "generators/build/policy.h"
#include "generators/build/probe.h"
#include "generators/build/swarm.h"
#include "generators/ir/ir.h"
#include "generators/rng.h"

namespace branchsmith::generators {

// The lists from which this program's inputs are drawn; a repeated entry is likelier. A construct's
// `set_up` hook may change them.
struct Palette {
  std::vector<Dtype> dtypes = {Dtype::kFloat32};
  std::vector<Flavour> flavours = {Flavour::kPlain};
  std::vector<Home> homes = {Home::kArgument, Home::kArgument, Home::kArgument, Home::kGlobal};
  std::vector<int> sizes = {2, 3, 3, 4};
  std::vector<int> ranks = {1, 2, 2, 2, 2, 3};
  int rows = 3;
  int odd_layout_percent = 0;
  // An operator gets a new input although a value would fit, so that dtypes, layouts and special
  // values meet every operator, and not only the first of a chain.
  int new_input_percent = 20;
  bool ends_in_error = false;  // of a dense program
};

// Leaves no dead code, in which a miscompilation would go unseen: a value that its block never
// reads is added to an outer tensor or appended to a list, and one that nothing reads is returned.
class Builder {
 public:
  using Hook = std::function<bool()>;
  using Predicate = std::function<bool(const Variable&)>;

  // With a probe, it writes a dense program, and runs each statement to learn what it gives.
  Builder(Rng& rng, const Policy& policy, const Probe* dense_probe = nullptr);

  Program Build() &&;
  // Instead of Build(), a caller may add statements, call EndStatements(), add calls, and Take().
  void EndStatements();
  Program Take() && { return std::move(state_.program); }

  [[nodiscard]] bool is_dense() const { return probe_ != nullptr; }
  // Whether the statement that is being written is one of Swarm::due.
  [[nodiscard]] bool is_in_turn() const { return is_in_turn_; }
  // Runs a dense program as far as it is written, and gives new values their real types. False if
  // it fails.
  bool LearnTypes();
  // The same, after the checks that every statement of a dense program must pass.
  bool KeepsLastStatement();
  // Makes these constructs much likelier.
  void Favour(const std::vector<std::string_view>& names);
  // After EndStatements, adds a dense program's calls and what its settings do last.
  void FinishDense();

  Rng& rng() { return rng_; }
  [[nodiscard]] const Policy& policy() const { return policy_; }
  Program& program() { return state_.program; }
  Palette& palette() { return state_.palette; }
  Variable& operator[](Id id) { return state_.program.variables[id]; }
  // For mutation: maps a variable of the parent or the donor to its copy in this program.
  std::map<const Variable*, Id>& copies() { return state_.copies; }

  // Runs `hook`, and undoes all that it did if it returns false or calls Reject().
  bool Attempt(const Hook& hook);
  void Reject() { state_.is_rejected = true; }
  // Rejects code that the backend does not support.
  void RequireSupported(std::string_view code);

  Id Declare(Variable variable);
  int NewSymbol() { return --state_.last_symbol; }
  // Favours values that nothing has read.
  std::optional<Id> Find(const Predicate& predicate);
  std::optional<Id> FindRebindable(const Predicate& predicate);
  [[nodiscard]] bool IsVisible(Id id) const;
  [[nodiscard]] bool IsRebindable(Id id) const;
  // Marks a value as unread again, so that an in-place write to it reaches the results.
  void Observe(Id id) { state_.unread[id] = true; }

  // The innermost block that is the body of a function; empty in the entry point's own.
  [[nodiscard]] std::optional<BlockKind> EnclosingFunction() const;
  [[nodiscard]] bool InLoop() const;
  [[nodiscard]] bool InPure() const;

  // Adds the statement `form`, with each line put through `translate` and each block written by
  // `fill`. Conditions that `form` lacks are drawn.
  void Compose(Statement form, const std::function<Code(std::string_view line)>& translate,
               const std::function<void(std::size_t block)>& fill);
  // The same for the current construct, with random statements in the blocks.
  void Compose(std::string_view text, const std::function<Code(std::string_view line)>& translate);

  // These draw from the constructs in the program's swarm.
  void Statements(Interval count);
  // Adds a graph break, another statement or nothing. Goes between a write and its read.
  void MaybeBreakGraph();
  // A statement whose first block is written by `fill`. False if none fits.
  bool Enclose(const std::function<void()>& fill);
  bool AddChangedCall();
  void AddCallWithNewValues();

 private:
  struct Scope {
    std::optional<BlockKind> kind;  // empty for the entry point and for a statement's own names
    std::vector<Id> defined;
    std::optional<Id> operand;  // the one outer variable that a pure block may rebind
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
    bool is_rejected = false;
    std::set<Id> learned;  // the values whose types have been seen
    std::string learned_source;
  };

  // Tries the constructs in a weighted random order until `attempt` succeeds with one.
  bool TryConstructs(const std::function<bool(const Construct&)>& attempt);
  bool TryStatement(const Construct& construct);
  bool TryDenseStatement(const Construct& construct);
  // Whether the statements from `first` on may stay, in a dense program.
  bool KeepsDense(std::size_t first);
  [[nodiscard]] Program Draft() const;
  void AddDueStatements();
  void AddRefusedStatement();
  void RunSettings(bool (*Construct::*hook)(Builder&));
  std::optional<Id> Pick(const std::function<bool(Id)>& fits);
  // Returns the variables that the line defines.
  std::vector<Id> TrackDefsAndUses(std::string_view line);
  Block WriteBlock(std::string_view line, const std::function<void()>& fill,
                   std::vector<Id>& visible_after);
  void KeepLive(Id value);

  Rng& rng_;
  const Policy& policy_;
  const Probe* probe_;
  bool wants_error_ = false;
  bool is_in_turn_ = false;
  bool is_writing_candidates_ = false;
  Swarm swarm_;
  State state_;
  Construct current_construct_;
};

}  // namespace branchsmith::generators
