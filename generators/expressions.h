// Draws operators, spellings, operands and conditions at the builder's position.
#pragma once

#include <functional>

#include "generators/builder.h"

namespace branchsmith::generators {

using OperatorFilter = std::function<bool(const Operator&)>;

// By weight, among those that pass the filter and suit the program's shape; there must be one.
// Operators that the program's modes change come up more often.
const Operator* DrawOperator(Builder& b, const OperatorFilter& filter);

// Whether the operator gives a float tensor and needs neither a mask nor a matrix.
bool IsPlain(const Operator& op);

// One that is not in place.
Spelling DrawSpelling(Builder& b, const Operator& op);

// The first tensor is full. A mask or a matrix is made on the spot; a matrix needs a module.
std::vector<Operand> DrawOperands(Builder& b, const Operator& op);

// Applies `op` to drawn operands in a drawn spelling.
Variable ApplyDrawn(Builder& b, const Operator& op);

// Opens a branch on a drawn condition, whose threshold is left to calibration.
void OpenDrawnIf(Builder& b);
// The same with its body and perhaps an `else`, closed again.
void WriteDrawnIf(Builder& b);

}  // namespace branchsmith::generators
