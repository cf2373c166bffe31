// A generated program as plain data. It refers to no table, so a stored program can be printed and
// mutated by any later release.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "generators/ir/code.h"
#include "generators/ir/type.h"
#include "generators/rng.h"

namespace branchsmith::generators {

// Where a variable lives in the script.
enum class Home : std::uint8_t {
  kLocal,       // defined by the first statement that binds it
  kPrologue,    // a local that gets its initial value at the top of the entry point
  kArgument,    // of the entry point
  kGlobal,      //
  kCell,        // the entry point closes over it
  kAttribute,   // makes the entry point an nn.Module
  kDefinition,  // a top-level class or function, whose whole text is its initial value
  kHoisted,     // one that a statement defines above its $HERE
};

// The values in a tensor: any, many equal ones, NaN and the like, positive ones, valid indices, any
// within a range, or indices without repeats.
enum class Flavour : std::uint8_t {
  kPlain,
  kTies,
  kSpecial,
  kPositive,
  kIndex,
  kRanged,
  kDistinct
};

// The kind of values that one call of a dense program gets. inputs.cc has them for each dtype.
enum class Inputs : std::uint8_t {
  kListed,  // the program is not dense
  kOrdinary,
  kInexact,
  kTies,
  kNegative,
  kPositive,
  kSparse,
  kOffset,
  kWide,
  kExtremes,
  kInfinityFirst,
  kInfinityMiddle,
  kInfinityLast,
  kNanFirst,
  kNanMiddle,
  kNanLast,
  kSpecial,
  kBadIndex,
  kSample,  // each input's own, in a sweep
};

inline bool IsNonFinite(Inputs inputs) {
  return inputs >= Inputs::kInfinityFirst && inputs <= Inputs::kSpecial;
}

// A way to change a variable between two calls.
struct Offer {
  bool operator==(const Offer&) const = default;

  std::string construct;  // the one that may make the change
  Code change;
};

struct Variable {
  bool operator==(const Variable&) const = default;

  std::string name;  // gets a number if it is taken
  Type type;
  Home home = Home::kLocal;
  Code initial;
  Flavour flavour = Flavour::kPlain;
  std::uint32_t salt = 0;   // seeds its data, together with Call::values
  bool is_renewed = false;  // an argument that is made afresh when a call has new values
  std::vector<Offer> offers;
  Interval range = {0, 1};  // of indices, and of kRanged values, which for floats are eighths
  Code sample;              // its value in a call with Inputs::kSample. It is not stored.
};

struct Condition {
  bool operator==(const Condition&) const = default;

  std::string comparison;
  double threshold = 0.25;
};

struct Statement;
using Block = std::vector<Statement>;

struct Statement {
  bool operator==(const Statement&) const = default;

  std::string construct;  // empty for the builder's own
  bool is_pure = false;
  Code text;
  std::vector<Block> blocks;          // one for each block in the text
  std::vector<Condition> conditions;  // one for each $THRESHOLD
};

// One call of the compiled entry point, as a difference from the one before.
struct Call {
  bool operator==(const Call&) const = default;

  std::string construct;
  std::uint32_t values = 0;    // if not 0, seeds new data for the arguments
  int rows = -1;               // if not negative, the new value of kRows
  std::vector<Code> changes;   // each starts with the variable that it changes
  std::vector<Code> contexts;  // entered around this call
  Inputs inputs = Inputs::kListed;
};

// Invariants:
//  1. A statement reads a local only where a definition of it is visible. A definition is visible
//     to the end of its block; code.h says which outlive their statement.
//  2. Only a local or an argument is of a type with a symbol in it, and only a local has one that
//     is not kRows. An initial value mentions no local, cell or attribute.
//  3. A $PURE block holds pure statements only.
//  4. There is at least one call, and the first sets `values` and `rows`.
// The builder and the edits keep them. Only an eager run shows whether the program works.
struct Program {
  bool operator==(const Program&) const = default;
  // Whether it is one graph of tensor operators, made for testing a backend.
  [[nodiscard]] bool IsDense() const {
    return !calls.empty() && calls.front().inputs != Inputs::kListed;
  }

  // With NaN or infinity, a gradient depends on how its formula is written.
  [[nodiscard]] bool HasBackwardAfter(const Call& call) const {
    return has_backward && !IsNonFinite(call.inputs);
  }

  std::vector<Variable> variables;  // those that nothing mentions are not printed
  Block statements;                 // the entry point's body
  std::vector<Id> results;
  std::vector<Call> calls;
  std::vector<Code> contexts;      // entered around every call
  bool has_backward = false;       // after every call
  Code options;                    // more arguments for torch.compile, each after a comma
  bool is_decorated = false;       // or, for a module, compiled by its own method
  std::set<std::string> settings;  // the constructs that shaped the program as a whole
  // By package and name, as in "_inductor.cpp.threads". They hold for all calls and backward
  // passes.
  std::map<std::string, Code> compiler_options;
  std::string subject;  // the operator that a sweep tries with it. It is not stored.
};

// Every statement, each before those nested in it. A statement's index is its place here.
std::vector<Statement*> Flatten(Block& block);
std::vector<const Statement*> Flatten(const Block& block);

// In the statements and in all that they hold.
std::vector<Mention> Mentions(const Block& block);
std::size_t ConditionsIn(const Block& block);

std::set<std::string> ConstructsIn(const Program& program);

}  // namespace branchsmith::generators
