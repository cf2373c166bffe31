#include "generators/operators.h"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace branchsmith::generators {
namespace {

bool Fits(Slot slot, const TypedOperand& operand) {
  if (operand.literal) return std::ranges::count(LiteralsFor(slot), *operand.literal) > 0;
  const Type& type = operand.type;
  switch (slot) {
    case Slot::kTensor:
      return type.IsTensor();
    case Slot::kArray:
      return type.IsTensor() && !type.shape.empty();
    case Slot::kTable:
      return type.IsTensor() && type.shape.size() == 2;
    case Slot::kMatrix:
      return Fits(Slot::kTable, operand) && type.shape[0] == type.shape[1] &&
             type.shape[0] != kRows;
    case Slot::kMask:
      return type.kind == Type::Kind::kMask;
    case Slot::kOperand:
      return type.IsTensor() || type.IsNumber();
    default:
      return false;
  }
}

std::optional<Type> BroadcastAll(Type::Kind kind, const std::vector<TypedOperand>& operands) {
  Type result{kind, {}};
  for (const TypedOperand& operand : operands) {
    const std::optional<Shape> shape = Broadcast(result.shape, operand.type.shape);
    if (!shape) return std::nullopt;
    result.shape = *shape;
  }
  return result;
}

}  // namespace

bool IsInPlace(Spelling spelling) {
  return spelling == Spelling::kInPlaceMethod || spelling == Spelling::kInPlaceInfix;
}

std::vector<double> LiteralsFor(Slot slot) {
  switch (slot) {
    case Slot::kOperand:
    case Slot::kNumber:
      return {-2, -1, 0.5, 1, 1.5, 2, 3};
    case Slot::kPowerOfTwo:
      return {2, 4, 8};
    case Slot::kFraction:
      return {0.25, 0.5, 0.75};
    case Slot::kTwo:
      return {2};
    case Slot::kLowerBound:
      return {-32, -8, -4, 0};
    case Slot::kUpperBound:
      return {4, 6, 8, 32};
    case Slot::kShift:
      return {-1, 1};
    case Slot::kDim:
    case Slot::kDims:
    case Slot::kKeptDim:
      return {-1, 0};
    default:
      return {};
  }
}

bool Operator::Takes(Slot slot) const { return std::ranges::count(slots, slot) > 0; }

bool Operator::Has(Spelling spelling) const { return std::ranges::count(spellings, spelling) > 0; }

const Operator& OperatorByKey(std::string_view key) {
  const auto found = std::ranges::find(Operators(), key, &Operator::key);
  if (found == Operators().end()) throw std::out_of_range("no operator " + std::string(key));
  return *found;
}

std::optional<Type> ResultType(const Operator& op, const std::vector<TypedOperand>& operands) {
  if (!std::ranges::equal(op.slots, operands, Fits)) return std::nullopt;
  Shape shape = operands[0].type.shape;
  switch (op.result) {
    case ResultRule::kBroadcast:
      return BroadcastAll(Type::Kind::kTensor, operands);
    case ResultRule::kComparison:
      return BroadcastAll(Type::Kind::kMask, operands);
    case ResultRule::kReduceAll:
      shape.clear();
      break;
    case ResultRule::kReduceDim:
      (operands[1].literal == 0 ? shape.front() : shape.back()) = 1;
      break;
    case ResultRule::kMatrixProduct:
      if (shape.back() != operands[1].type.shape[0]) return std::nullopt;
      break;
  }
  return Type::Tensor(shape);
}

bool ModeMayTarget(const Operator& op) {
  return op.Has(Spelling::kFunction) && op.Has(Spelling::kMethod) &&
         op.result != ResultRule::kComparison && op.key != "clamp" && op.key != "round" &&
         // A mode matches by name, so it would catch the other overloads too.
         std::ranges::count(Operators(), op.Name(), &Operator::Name) == 1;
}

bool CanReplace(const Operator& op, const Operator& replacement) {
  return &op != &replacement && replacement.Has(Spelling::kFunction) &&
         op.slots == replacement.slots && op.result == replacement.result;
}

}  // namespace branchsmith::generators
