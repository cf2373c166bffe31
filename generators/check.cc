#include "generators/check.h"

#include <algorithm>
#include <stdexcept>

#include "generators/exactness.h"

namespace branchsmith::generators {
namespace {

struct Violation : std::logic_error {
  using std::logic_error::logic_error;
};

void Require(bool holds, const char* violation) {
  if (!holds) throw Violation(violation);
}

void CheckData(const Data& data, const Type& type, int rows) {
  Require(type.kind != Type::Kind::kMask && std::ssize(data) == ElementCount(type.shape, rows),
          "data does not match its type");
  const Range range = type.kind == Type::Kind::kInt ? Range{kDataRange.magnitude, 0} : kDataRange;
  for (const double value : data) Require(range.Holds(value), "data is out of range");
}

void CheckMode(const Mode& mode) {
  if (mode.kind == Mode::Kind::kForward) {
    Require(mode.target == nullptr, "a forwarding mode has a target");
    return;
  }
  Require(mode.target != nullptr && mode.op != nullptr && ModeMayTarget(*mode.target),
          "a mode has no target that it may change");
  if (mode.kind == Mode::Kind::kRewrite) {
    Require(CanReplace(*mode.target, *mode.op), "a mode's replacement takes other arguments");
  } else {
    const Type scalar = Type::Tensor({});
    const std::vector<TypedOperand> operands = {{scalar}, {Type::Float(), mode.literal}};
    Require(mode.op->Has(Spelling::kInfix) && ResultType(*mode.op, operands) == scalar,
            "a mode's postprocessing is ill typed");
  }
}

// Checks one function, given that the functions after it are sound.
class FunctionChecker {
 public:
  FunctionChecker(const Program& program, std::size_t index, std::vector<bool>& defined)
      : program_(program), index_(index), function_(program.functions[index]), defined_(defined) {}

  void Run() {
    Require(function_.is_module || function_.attributes.empty(), "a function has attributes");
    for (const Variable parameter : function_.parameters) Define(parameter);
    for (const Attribute& attribute : function_.attributes) {
      Define(attribute.variable);
      const Type& type = program_.TypeOf(attribute.variable);
      Require(type.IsTensor() && std::ranges::count(type.shape, kRows) == 0,
              "an attribute is not a tensor of fixed size");
      CheckData(attribute.data, type, 1);
    }
    Require(!function_.code.empty() && function_.code.back().Is<Return>(),
            "a function does not end with a return");
    for (const Instruction& instruction : function_.code) Check(instruction);
    Require(blocks_.empty(), "a block is not closed");
    for (const std::vector<Type>& types : returns_) {
      Require(types == returns_.back(), "returns differ in type");
    }
  }

 private:
  using Types = std::vector<Type>;

  struct Block {
    bool takes_else = false;
    std::size_t visible_outside = 0;
  };

  void Check(const Instruction& instruction) {
    Require(!after_return_ || instruction.ClosesBlock(), "code follows a return");
    after_return_ = instruction.Is<Return>();
    for (const Operand& input : instruction.inputs) {
      const auto* variable = std::get_if<Variable>(&input);
      Require(variable == nullptr || IsVisible(*variable), "a variable is read out of scope");
      Require(instruction.Is<Apply>() || (variable && !function_.HasAttribute(*variable)),
              "only operators take literals and attributes");
    }
    if (instruction.ClosesBlock()) {
      Require(!blocks_.empty(), "no block is open");
      Require(!instruction.Is<Else>() || blocks_.back().takes_else, "an else has no if");
      visible_.resize(blocks_.back().visible_outside);
      blocks_.pop_back();
    }
    if (instruction.OpensBlock()) blocks_.push_back({instruction.Is<BeginIf>(), visible_.size()});

    const Types results =
        std::visit([&](const auto& op) { return Results(op, instruction); }, instruction.operation);
    Require(results.size() == instruction.outputs.size(), "wrong number of outputs");
    for (std::size_t i = 0; i < results.size(); ++i) {
      const Variable output = instruction.outputs[i];
      if (!IsVisible(output)) Define(output);
      Require(!function_.HasAttribute(output), "an attribute is written");
      Require(program_.TypeOf(output) == results[i], "an output has the wrong type");
    }
  }

  [[nodiscard]] Types Results(const Apply& apply, const Instruction& instruction) const {
    Require(apply.op != nullptr && apply.op->Has(apply.spelling), "no such spelling");
    const std::optional<Type> type = ResultType(*apply.op, program_.Typed(instruction.inputs));
    if (!type) throw Violation("operands do not fit their operator");
    Require(!IsInPlace(apply.spelling) ||
                instruction.outputs == std::vector{std::get<Variable>(instruction.inputs[0])},
            "an in-place operator writes elsewhere");
    return {*type};
  }

  [[nodiscard]] Types Results(const Invoke& invoke, const Instruction& instruction) const {
    Require(invoke.function > index_ && invoke.function < program_.functions.size(),
            "a callee is not a later function");
    const Function& callee = program_.functions[invoke.function];
    Require(TypesOf(instruction.inputs) ==
                TypesOf({callee.parameters.begin(), callee.parameters.end()}),
            "arguments do not fit their function");
    return TypesOf(callee.code.back().inputs);
  }

  Types Results(const Return& /*op*/, const Instruction& instruction) {
    returns_.push_back(TypesOf(instruction.inputs));
    Require(!returns_.back().empty() && std::ranges::all_of(returns_.back(), &Type::IsTensor),
            "a function returns something other than tensors");
    return {};
  }

  [[nodiscard]] Types Results(const BeginIf& branch, const Instruction& instruction) const {
    Require(branch.summary != nullptr && branch.summary->result == ResultRule::kReduceAll &&
                ResultType(*branch.summary, program_.Typed(instruction.inputs)).has_value(),
            "a condition is not on one element");
    return {};
  }

  static Types Results(const BeginFor& loop, const Instruction& instruction) {
    Require(loop.trips > 0 && instruction.inputs.empty(), "a loop is malformed");
    return {Type::Int()};
  }

  [[nodiscard]] Types Results(const BeginWith& with, const Instruction& instruction) const {
    Require(with.mode < program_.modes.size() && instruction.inputs.empty(), "no such mode");
    return {};
  }

  static Types Results(const Else& /*op*/, const Instruction& /*instruction*/) { return {}; }
  static Types Results(const End& /*op*/, const Instruction& /*instruction*/) { return {}; }

  [[nodiscard]] Types TypesOf(const std::vector<Operand>& operands) const {
    Types types;
    for (const TypedOperand& operand : program_.Typed(operands)) types.push_back(operand.type);
    return types;
  }

  [[nodiscard]] bool IsVisible(Variable variable) const {
    return std::ranges::count(visible_, variable) > 0;
  }

  void Define(Variable variable) {
    Require(variable.id < defined_.size(), "a variable has no type");
    Require(!defined_[variable.id], "a variable is defined twice");
    defined_[variable.id] = true;
    visible_.push_back(variable);
  }

  const Program& program_;
  std::size_t index_;
  const Function& function_;
  std::vector<bool>& defined_;
  std::vector<Variable> visible_;
  std::vector<Block> blocks_;
  std::vector<Types> returns_;
  bool after_return_ = false;
};

void CheckCall(const Program& program, const Call& call) {
  const std::vector<Variable>& parameters = program.functions[0].parameters;
  Require(call.rows >= 1 && call.rows <= kMaxRows, "a call's rows are out of range");
  Require(call.arguments.size() == parameters.size(), "a call has the wrong number of arguments");
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    CheckData(call.arguments[i], program.TypeOf(parameters[i]), call.rows);
  }
  for (const std::size_t mode : call.modes) Require(mode < program.modes.size(), "no such mode");
}

}  // namespace

std::string FirstViolation(const Program& program) {
  try {
    Require(!program.functions.empty() && !program.calls.empty(), "nothing is called");
    Require(program.functions[0].is_module || program.compile_style != CompileStyle::kModuleMethod,
            "a function is compiled as a module");
    for (const Mode& mode : program.modes) CheckMode(mode);
    std::vector<bool> defined(program.variables.size());
    for (std::size_t i = program.functions.size(); i-- > 0;) {
      FunctionChecker(program, i, defined).Run();
    }
    for (const Call& call : program.calls) CheckCall(program, call);
    Require(IsExact(program), "a result may be inexact");
  } catch (const Violation& violation) {
    return violation.what();
  }
  return {};
}

}  // namespace branchsmith::generators
