#include "generators/exactness.h"

#include <algorithm>
#include <numeric>
#include <span>

#include "generators/control_flow.h"

namespace branchsmith::generators {
namespace {

constexpr double kClampLimit = 32;
// Finer than this, an operand is rounded rather than clamped.
constexpr int kRoundAboveBits = 3;

// An instruction whose result may be inexact.
struct Overflow {
  Site site;
  std::vector<Range> operands;
};

// Labels variables so that two which may hold the same tensor get the same label. Operators return
// new tensors, so only passing and returning can make aliases.
std::vector<std::size_t> AliasGroups(const Program& program) {
  std::vector<std::size_t> groups(program.variables.size());
  std::iota(groups.begin(), groups.end(), 0);
  const auto unite = [&](const std::vector<Operand>& from, const std::vector<Variable>& to) {
    for (std::size_t i = 0; i < from.size(); ++i) {
      const std::size_t absorbed = groups[std::get<Variable>(from[i]).id];
      const std::size_t kept = groups[to[i].id];
      std::ranges::replace(groups, absorbed, kept);
    }
  };
  for (const Function& function : program.functions) {
    for (const Instruction& instruction : function.code) {
      if (!instruction.Is<Invoke>()) continue;
      const Function& callee = program.functions[instruction.As<Invoke>()->function];
      unite(instruction.inputs, callee.parameters);
      for (const Instruction& exit : callee.code) {
        if (exit.Is<Return>()) unite(exit.inputs, instruction.outputs);
      }
    }
  }
  return groups;
}

void JoinInto(std::vector<Range>& ranges, const std::vector<Range>& other) {
  ranges.resize(other.size());
  std::ranges::transform(ranges, other, ranges.begin(), Join);
}

// Runs a program on ranges instead of numbers: both arms of a branch, every trip of a loop.
class RangeInterpreter {
 public:
  explicit RangeInterpreter(const Program& program)
      : program_(program), alias_groups_(AliasGroups(program)), ranges_(alias_groups_.size()) {}

  std::optional<Overflow> FirstOverflow() {
    for (const Call& call : program_.calls) {
      modes_ = call.modes;
      RunFunction(0, std::vector(call.arguments.size(), kDataRange));
    }
    return overflow_;
  }

 private:
  // What a function leaves behind, joined over its returns.
  struct Exit {
    std::vector<Range> results;
    std::vector<Range> variables;
  };

  std::vector<Range> RunFunction(std::size_t index, const std::vector<Range>& arguments) {
    const Function& function = program_.functions[index];
    Assign(function.parameters, arguments);
    for (const Attribute& attribute : function.attributes) {
      Range& range = ranges_[attribute.variable.id];
      for (const double value : attribute.data) range = Join(range, Range::Of(value));
    }
    Exit exit;
    Run(index, {0, function.code.size()}, exit);
    ranges_ = exit.variables;
    return exit.results;
  }

  void Run(std::size_t function, Span span, Exit& exit) {
    const Code& code = program_.functions[function].code;
    for (std::size_t i = span.begin; i < span.end; ++i) {
      const Instruction& instruction = code[i];
      const Overloaded step{
          [&](const Apply& apply) {
            const Range result = Evaluate(*apply.op, {function, i});
            if (IsInPlace(apply.spelling)) WidenAliases(instruction.outputs[0], result);
            Assign(instruction.outputs, {result});
          },
          [&](const Invoke& invoke) {
            Assign(instruction.outputs, RunFunction(invoke.function, Read(instruction)));
          },
          [&](const Return&) {
            JoinInto(exit.results, Read(instruction));
            JoinInto(exit.variables, ranges_);
          },
          [&](const BeginIf& branch) {
            Evaluate(*branch.summary, {function, i});
            const Arms arms = ArmsOf(code, i);
            std::vector<Range> other_arm = ranges_;
            Run(function, arms.taken, exit);
            std::swap(ranges_, other_arm);
            Run(function, arms.otherwise, exit);
            JoinInto(ranges_, other_arm);
            i = arms.otherwise.end;
          },
          [&](const BeginFor& loop) {
            const Span body = BlockOf(code, i);
            Assign(instruction.outputs, {Range::Of(loop.trips - 1)});
            for (int trip = 0; trip < loop.trips; ++trip) Run(function, body, exit);
            i = body.end;
          },
          [&](const BeginWith& with) {
            const Span body = BlockOf(code, i);
            modes_.push_back(with.mode);
            Run(function, body, exit);
            modes_.pop_back();
            i = body.end;
          },
          [](const Else&) {},
          [](const End&) {},
      };
      std::visit(step, instruction.operation);
    }
  }

  Range Evaluate(const Operator& op, Site site) {
    const Instruction& instruction = program_.functions[site.function].code[site.index];
    const Shape& shape = program_.TypeOf(std::get<Variable>(instruction.inputs[0])).shape;
    const RuleInputs inputs{Read(instruction), ElementCount(shape, kMaxRows)};
    const Range result = UnderModes(op, inputs, modes_);
    if (result.IsExact()) return result;
    if (!overflow_) overflow_ = Overflow{site, inputs.operands};
    return {};
  }

  // Whether a mode sees an operator depends on its spelling, so this allows for both. What a mode
  // calls goes through the modes outside it.
  [[nodiscard]] Range UnderModes(const Operator& op, const RuleInputs& inputs,
                                 std::span<const std::size_t> modes) const {
    if (modes.empty()) return op.range(inputs);
    const Mode& mode = program_.modes[modes.back()];
    const auto outer = modes.first(modes.size() - 1);
    const Range plain = UnderModes(op, inputs, outer);
    if (mode.target != &op) return plain;
    if (mode.kind == Mode::Kind::kRewrite) return Join(plain, UnderModes(*mode.op, inputs, outer));
    return Join(plain, UnderModes(*mode.op, {{plain, Range::Of(mode.literal)}}, outer));
  }

  [[nodiscard]] std::vector<Range> Read(const Instruction& instruction) const {
    std::vector<Range> operands;
    for (const Operand& input : instruction.inputs) {
      const auto* variable = std::get_if<Variable>(&input);
      operands.push_back(variable ? ranges_[variable->id] : Range::Of(std::get<double>(input)));
    }
    return operands;
  }

  void Assign(const std::vector<Variable>& variables, const std::vector<Range>& ranges) {
    for (std::size_t i = 0; i < variables.size(); ++i) ranges_[variables[i].id] = ranges[i];
  }

  void WidenAliases(Variable written, Range range) {
    for (std::size_t id = 0; id < ranges_.size(); ++id) {
      if (alias_groups_[id] == alias_groups_[written.id]) ranges_[id] = Join(ranges_[id], range);
    }
  }

  const Program& program_;
  std::vector<std::size_t> alias_groups_;
  std::vector<Range> ranges_;  // by variable
  std::vector<std::size_t> modes_;
  std::optional<Overflow> overflow_;
};

// Narrows the widest operand that can be narrowed, just before the instruction.
bool Narrow(Program& program, const Overflow& overflow) {
  Function& function = program.functions[overflow.site.function];
  const auto position = function.code.begin() + static_cast<std::ptrdiff_t>(overflow.site.index);
  Variable widest;
  Range range;
  for (std::size_t i = 0; i < overflow.operands.size(); ++i) {
    const auto* variable = std::get_if<Variable>(&position->inputs[i]);
    if (variable && program.TypeOf(*variable).IsTensor() && !function.HasAttribute(*variable) &&
        overflow.operands[i].Steps() > range.Steps()) {
      widest = *variable;
      range = overflow.operands[i];
    }
  }
  const bool can_clamp = range.magnitude > kClampLimit;
  if (range.fraction_bits > (can_clamp ? kRoundAboveBits : 0)) {
    function.code.insert(position,
                         {Apply{&OperatorByKey("round"), Spelling::kMethod}, {widest}, {widest}});
    return true;
  }
  if (can_clamp) {
    function.code.insert(position, {Apply{&OperatorByKey("clamp"), Spelling::kMethod},
                                    {widest, -kClampLimit, kClampLimit},
                                    {widest}});
  }
  return can_clamp;
}

}  // namespace

bool IsExact(const Program& program) { return !RangeInterpreter(program).FirstOverflow(); }

bool MakeExact(Program& program) {
  while (const std::optional<Overflow> overflow = RangeInterpreter(program).FirstOverflow()) {
    if (!Narrow(program, *overflow)) return false;
  }
  return true;
}

}  // namespace branchsmith::generators
