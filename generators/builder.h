// Writes well-typed code one instruction at a time, for the constructs.
#pragma once

#include <functional>
#include <vector>

#include "generators/construct.h"
#include "generators/ir.h"
#include "generators/policy.h"
#include "generators/rng.h"

namespace branchsmith::generators {

// Most tensors of a program have one shape, that of its arguments; those are called full here.
// Every other tensor that is picked broadcasts to it, so any pick fits any operator. The builder
// also sees to it that what is computed gets used: at the end of a block, the values that nothing
// has read are merged into one that lives on.
class Builder {
 public:
  // Starts an entry point with its tensor parameters and first call, and draws the constructs that
  // this program may use.
  Builder(Rng& rng, const Policy& policy);

  // Sets up the constructs, writes the code and the calls, and gives up the program.
  Program Build() &&;

  Rng& rng() { return rng_; }
  Program& program() { return program_; }
  [[nodiscard]] const Policy& policy() const { return policy_; }
  [[nodiscard]] const Type& full_type() const { return full_type_; }

  [[nodiscard]] bool InModule() const;
  [[nodiscard]] bool InMode(std::size_t mode) const;
  // Whether the budget allows this many more nested blocks, and this many more branches.
  [[nodiscard]] bool HasRoom(int blocks, int branches) const;

  void AddEntryParameter(const Type& type);
  Variable AddAttribute(const Shape& shape);

  // Picks favour values that nothing has read. They never return an attribute.
  Variable PickFull();
  // A tensor that broadcasts to the full shape, or if allowed a number. Differs from `avoided`
  // where it can.
  Variable PickOperand(Variable avoided, bool allow_number);

  // Assigns the result to a new variable or to the first input, and returns that.
  Variable Compute(const Apply& apply, const std::vector<Operand>& inputs);

  // Draws statements from the program's constructs.
  void Statements(Interval count);
  void Statements() { Statements(policy_.block_statements); }

  void OpenIf(const BeginIf& condition, Variable subject);
  void OpenElse();
  void OpenFor(int trips);
  void OpenWith(std::size_t mode);
  void Close();
  void ReturnEarly();
  // Defines a function or module with drawn statements, and calls it here.
  void InvokeNew(bool is_module);

 private:
  struct Scope {
    std::vector<Variable> defined;
    std::vector<Variable> written;
    std::optional<std::size_t> mode;
  };
  // A function that is being written.
  struct Frame {
    std::size_t function = 0;
    std::size_t results = 1;
    std::vector<Scope> scopes = {{}};
  };
  struct Choice {
    Construct construct;
    bool used = false;
  };

  // Offers the constructs in a weighted random order until `attempt` succeeds with one.
  void TryConstructs(const std::function<bool(const Construct&)>& attempt);
  void AddCalls();

  Function& CurrentFunction() { return program_.functions[frames_.back().function]; }
  Scope& CurrentScope() { return frames_.back().scopes.back(); }
  [[nodiscard]] std::vector<Variable> Visible() const;
  Variable Pick(const std::vector<Variable>& candidates);
  Variable Declare(const Type& type);
  Variable Define(const Type& type);
  void AddParameter(const Type& type);
  Variable Destination(const Type& type, const Operand& first_input);
  void Emit(const Instruction& instruction);
  void MergeUnread(const std::vector<Variable>& values, const std::vector<Variable>& kept);
  void LeaveScope();
  void EmitReturn();

  Rng& rng_;
  const Policy& policy_;
  Type full_type_;
  int operations_left_;
  int branches_left_;
  Program program_;
  std::vector<Choice> choices_;
  std::vector<Frame> frames_;
  std::vector<bool> unread_;  // by variable: written since it was last read
};

}  // namespace branchsmith::generators
