#include "generators/expressions.h"

#include <algorithm>
#include <array>

namespace branchsmith::generators {
namespace {

bool SuitsShape(const Operator& op, const Shape& shape) {
  return (!op.Takes(Slot::kTable) || shape.size() == 2) &&
         (!op.Takes(Slot::kMatrix) || shape.back() != kRows);
}

Operand DrawOperand(Builder& b, Slot slot, Variable subject) {
  if (slot == Slot::kMask) {
    return ApplyDrawn(b, *DrawOperator(b, [](const Operator& op) {
                        return op.result == ResultRule::kComparison;
                      }));
  }
  if (slot == Slot::kMatrix) return b.AddAttribute(Shape(2, b.full_type().shape.back()));
  if (slot == Slot::kTensor) return b.PickOperand(subject, /*allow_number=*/false);
  if (slot == Slot::kOperand && !b.rng().Percent(b.policy().literal_percent)) {
    const Variable other = b.PickOperand(subject, /*allow_number=*/true);
    // x - x would make every call alike.
    if (other != subject) return other;
  }
  return b.rng().Pick(LiteralsFor(slot));
}

}  // namespace

const Operator* DrawOperator(Builder& b, const OperatorFilter& filter) {
  std::vector<int> weights;
  for (const Operator& op : Operators()) {
    const bool is_target = std::ranges::count(b.program().modes, &op, &Mode::target) > 0;
    const int weight = op.weight + (is_target ? b.policy().mode_target_boost : 0);
    weights.push_back(SuitsShape(op, b.full_type().shape) && filter(op) ? weight : 0);
  }
  return &Operators()[b.rng().Weighted(weights)];
}

bool IsPlain(const Operator& op) {
  return op.result != ResultRule::kComparison && !op.Takes(Slot::kMask) && !op.Takes(Slot::kMatrix);
}

Spelling DrawSpelling(Builder& b, const Operator& op) {
  if (op.Has(Spelling::kInfix) && b.rng().Percent(b.policy().infix_percent)) {
    return Spelling::kInfix;
  }
  std::vector<Spelling> spellings = op.spellings;
  std::erase_if(spellings, IsInPlace);
  return b.rng().Pick(spellings);
}

std::vector<Operand> DrawOperands(Builder& b, const Operator& op) {
  const Variable subject = b.PickFull();
  const std::size_t subject_position = op.slots[0] == Slot::kMask ? 1 : 0;
  std::vector<Operand> operands;
  operands.reserve(op.slots.size());
  for (const Slot slot : op.slots) {
    operands.push_back(operands.size() == subject_position ? subject
                                                           : DrawOperand(b, slot, subject));
  }
  return operands;
}

Variable ApplyDrawn(Builder& b, const Operator& op) {
  const std::vector<Operand> operands = DrawOperands(b, op);
  return b.Compute({&op, DrawSpelling(b, op)}, operands);
}

void OpenDrawnIf(Builder& b) {
  using enum Comparison;
  constexpr std::array kComparisons = {kGreater, kGreater,        kLess,
                                       kLess,    kGreaterOrEqual, kLessOrEqual};
  const Operator& summary =
      *DrawOperator(b, [](const Operator& op) { return op.result == ResultRule::kReduceAll; });
  const BeginIf condition{&summary, b.rng().Pick(kComparisons)};
  b.OpenIf(condition, b.PickFull());
}

void WriteDrawnIf(Builder& b) {
  OpenDrawnIf(b);
  b.Statements();
  if (b.rng().Percent(b.policy().else_percent)) {
    b.OpenElse();
    b.Statements();
  }
  b.Close();
}

}  // namespace branchsmith::generators
