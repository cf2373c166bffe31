// A generated program as plain data.
#pragma once

#include <cstddef>
#include <cstdint>
#include <variant>
#include <vector>

#include "generators/operators.h"
#include "generators/type.h"

namespace branchsmith::generators {

struct Variable {
  bool operator==(const Variable&) const = default;

  std::size_t id = 0;  // index into Program::variables
};

using Operand = std::variant<Variable, double>;

// outputs[0] = op(inputs...). In place, outputs[0] is inputs[0].
struct Apply {
  const Operator* op = nullptr;
  Spelling spelling = Spelling::kFunction;
};

// outputs... = function(inputs...)
struct Invoke {
  std::size_t function = 0;
};

// return inputs...
struct Return {};

enum class Comparison : std::uint8_t { kGreater, kLess, kGreaterOrEqual, kLessOrEqual };

// if summary(inputs[0]) <comparison> threshold:
struct BeginIf {
  const Operator* summary = nullptr;
  Comparison comparison = Comparison::kGreater;
  double threshold = 0;
  bool calibrated = false;  // whether the threshold was chosen from observed values
};

struct Else {};

// for outputs[0] in range(trips):
struct BeginFor {
  int trips = 0;
};

// with mode():
struct BeginWith {
  std::size_t mode = 0;
};

struct End {};

using Operation = std::variant<Apply, Invoke, Return, BeginIf, Else, BeginFor, BeginWith, End>;

// Data flow is the same for every operation, so a pass can follow it without knowing them all.
struct Instruction {
  template <typename Op>
  [[nodiscard]] bool Is() const {
    return std::holds_alternative<Op>(operation);
  }
  template <typename Op>
  [[nodiscard]] const Op* As() const {
    return std::get_if<Op>(&operation);
  }
  [[nodiscard]] bool OpensBlock() const;
  [[nodiscard]] bool ClosesBlock() const;  // Else both closes one and opens one
  [[nodiscard]] bool Reads(Variable variable) const;

  Operation operation;
  std::vector<Operand> inputs;
  std::vector<Variable> outputs;
};

using Code = std::vector<Instruction>;

// The elements of a tensor in row-major order, or one Python number.
using Data = std::vector<double>;

struct Attribute {
  enum class Kind : std::uint8_t { kParameter, kBuffer };

  Variable variable;
  Kind kind = Kind::kBuffer;
  Data data;
};

// A function, or an nn.Module whose `forward` is the code.
struct Function {
  [[nodiscard]] bool HasAttribute(Variable variable) const;
  [[nodiscard]] bool Reads(Variable variable) const;

  bool is_module = false;
  std::vector<Variable> parameters;
  std::vector<Attribute> attributes;
  Code code;
};

// A TorchFunctionMode. It forwards every call other than those of `target`.
struct Mode {
  enum class Kind : std::uint8_t {
    kForward,      // has no target
    kRewrite,      // calls `op` instead of the target
    kPostprocess,  // returns op(the target's result, literal)
  };

  Kind kind = Kind::kForward;
  const Operator* target = nullptr;
  const Operator* op = nullptr;
  double literal = 0;
};

// One call of the compiled entry point.
struct Call {
  bool operator==(const Call&) const = default;

  int rows = 1;
  std::vector<Data> arguments;
  std::vector<std::size_t> modes;  // entered around the call, outermost first
};

enum class CompileStyle : std::uint8_t { kCall, kDecorator, kModuleMethod };

// Invariants, all checked by FirstViolation in check.h:
//  1. functions[0] is the entry point. A function invokes only later ones, so nothing recurses.
//  2. Blocks nest. Else belongs to a BeginIf. A Return is the last instruction of its block, every
//     function ends with one, and all of a function's Returns have the same types.
//  3. A variable is defined once: as a parameter, an attribute or by its first assignment. It is
//     visible to the end of that block, and keeps its type when it is assigned again.
//  4. Operands have the types that their operator or function takes, in a spelling that it has.
//  5. Only modules have attributes. Only Apply reads them, and nothing writes them.
//  6. Modes obey ModeMayTarget and CanReplace.
//  7. There is at least one call. Data matches its type and lies in kDataRange.
//  8. On every path, under the modes of every call, each result is exact in float32.
struct Program {
  [[nodiscard]] const Type& TypeOf(Variable variable) const { return variables[variable.id]; }
  [[nodiscard]] std::vector<TypedOperand> Typed(const std::vector<Operand>& operands) const;

  std::vector<Type> variables;
  std::vector<Function> functions;
  std::vector<Mode> modes;
  CompileStyle compile_style = CompileStyle::kCall;
  std::vector<Call> calls;
};

// Where an instruction is.
struct Site {
  bool operator==(const Site&) const = default;

  std::size_t function = 0;
  std::size_t index = 0;
};

template <typename Op, typename Predicate>
bool Contains(const Program& program, Predicate predicate) {
  for (const Function& function : program.functions) {
    for (const Instruction& instruction : function.code) {
      if (instruction.Is<Op>() && predicate(*instruction.As<Op>())) return true;
    }
  }
  return false;
}

template <typename Op>
bool Contains(const Program& program) {
  return Contains<Op>(program, [](const Op&) { return true; });
}

// For std::visit.
template <typename... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <typename... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace branchsmith::generators
