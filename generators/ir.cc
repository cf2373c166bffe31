#include "generators/ir.h"

#include <algorithm>

namespace branchsmith::generators {

bool Instruction::OpensBlock() const {
  return Is<BeginIf>() || Is<Else>() || Is<BeginFor>() || Is<BeginWith>();
}

bool Instruction::ClosesBlock() const { return Is<Else>() || Is<End>(); }

bool Instruction::Reads(Variable variable) const {
  return std::ranges::count(inputs, Operand(variable)) > 0;
}

bool Function::HasAttribute(Variable variable) const {
  return std::ranges::count(attributes, variable, &Attribute::variable) > 0;
}

bool Function::Reads(Variable variable) const {
  return std::ranges::any_of(code, [&](const Instruction& each) { return each.Reads(variable); });
}

std::vector<TypedOperand> Program::Typed(const std::vector<Operand>& operands) const {
  std::vector<TypedOperand> typed;
  for (const Operand& operand : operands) {
    if (const auto* variable = std::get_if<Variable>(&operand)) {
      typed.push_back({TypeOf(*variable), std::nullopt});
    } else {
      typed.push_back({Type::Float(), std::get<double>(operand)});
    }
  }
  return typed;
}

}  // namespace branchsmith::generators
