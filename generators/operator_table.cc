// Operators that flatten their input (sign, remainder) have low weights: after them all calls look
// alike, and later branches cannot go both ways.
#include "generators/operators.h"

namespace branchsmith::generators {

const std::vector<Operator>& Operators() {
  static const std::vector<Operator> table = [] {
    using enum Slot;
    using enum ResultRule;
    using enum Spelling;
    using Spellings = std::vector<Spelling>;
    const Spellings function = {kFunction};
    const Spellings functional = {kFunctional};
    const Spellings pure = {kFunction, kMethod};
    const Spellings pure_infix = {kFunction, kMethod, kInfix};
    const Spellings named = {kFunction, kMethod, kInPlaceMethod};
    const Spellings prefix = {kFunction, kMethod, kInPlaceMethod, kInfix};
    const Spellings infix = {kFunction, kMethod, kInPlaceMethod, kInfix, kInPlaceInfix};
    const Spellings builtin = {kFunction, kMethod, kInPlaceMethod, kBuiltin};
    const Spellings activation = {kFunction, kMethod, kInPlaceMethod, kFunctional};
    // clang-format off
    return std::vector<Operator>{
        {"add",          40, {kTensor, kOperand},   kBroadcast, rules::Sum,        infix, "+"},
        {"sub",          24, {kTensor, kOperand},   kBroadcast, rules::Sum,        infix, "-"},
        {"mul",          24, {kTensor, kOperand},   kBroadcast, rules::Product,    infix, "*"},
        {"rsub",          2, {kTensor, kOperand},   kBroadcast, rules::Sum,        function},
        {"div",           6, {kTensor, kPowerOfTwo}, kBroadcast, rules::Quotient,  infix, "/"},
        {"floor_divide",  1, {kTensor, kPowerOfTwo}, kBroadcast, rules::Rounded,   infix, "//"},
        {"remainder",     1, {kTensor, kPowerOfTwo}, kBroadcast, rules::Sum,       infix, "%"},
        {"fmod",          1, {kTensor, kPowerOfTwo}, kBroadcast, rules::First,     named},
        {"pow",           2, {kTensor, kTwo},       kBroadcast, rules::Square,     infix, "**"},
        {"maximum",       4, {kTensor, kTensor},    kBroadcast, rules::AnyOperand, pure},
        {"minimum",       4, {kTensor, kTensor},    kBroadcast, rules::AnyOperand, pure},
        {"fmax",          1, {kTensor, kTensor},    kBroadcast, rules::AnyOperand, pure},
        {"fmin",          1, {kTensor, kTensor},    kBroadcast, rules::AnyOperand, pure},
        {"addcmul",       2, {kTensor, kTensor, kTensor},   kBroadcast, rules::SumWithProduct, named},
        {"lerp",          2, {kTensor, kTensor, kFraction}, kBroadcast, rules::Interpolated,   named},

        {"neg",          10, {kTensor}, kBroadcast, rules::First,   prefix, "-"},
        {"abs",           6, {kTensor}, kBroadcast, rules::First,   builtin},
        {"square",        2, {kTensor}, kBroadcast, rules::Square,  named},
        {"sign",          1, {kTensor}, kBroadcast, rules::Unit,    named},
        {"floor",         2, {kTensor}, kBroadcast, rules::Rounded, named},
        {"ceil",          2, {kTensor}, kBroadcast, rules::Rounded, named},
        {"round",         2, {kTensor}, kBroadcast, rules::Rounded, named},
        {"trunc",         2, {kTensor}, kBroadcast, rules::Rounded, named},
        {"clone",         2, {kTensor}, kBroadcast, rules::First,   pure},

        {"relu",          4, {kTensor},              kBroadcast, rules::First,          activation},
        {"relu6",         1, {kTensor},              kBroadcast, rules::First,          functional},
        {"leaky_relu",    2, {kTensor, kFraction},   kBroadcast, rules::FirstOrProduct, functional},
        {"hardshrink",    1, {kTensor, kFraction},   kBroadcast, rules::First,          functional},
        {"softshrink",    1, {kTensor, kFraction},   kBroadcast, rules::Sum,            functional},
        {"clamp_min",     1, {kTensor, kLowerBound}, kBroadcast, rules::AnyOperand,     named},
        {"clamp_max",     1, {kTensor, kUpperBound}, kBroadcast, rules::AnyOperand,     named},
        {"clamp",         2, {kTensor, kLowerBound, kUpperBound}, kBroadcast, rules::Clamped,    named},
        {"hardtanh",      1, {kTensor, kLowerBound, kUpperBound}, kBroadcast, rules::Clamped,    functional},
        {"threshold",     1, {kTensor, kLowerBound, kNumber},     kBroadcast, rules::AnyOperand, functional},

        {"gt",            3, {kTensor, kOperand}, kComparison, rules::Unit, pure_infix, ">"},
        {"lt",            3, {kTensor, kOperand}, kComparison, rules::Unit, pure_infix, "<"},
        {"ge",            2, {kTensor, kOperand}, kComparison, rules::Unit, pure_infix, ">="},
        {"le",            2, {kTensor, kOperand}, kComparison, rules::Unit, pure_infix, "<="},
        {"eq",            1, {kTensor, kOperand}, kComparison, rules::Unit, pure_infix, "=="},
        {"ne",            1, {kTensor, kOperand}, kComparison, rules::Unit, pure_infix, "!="},
        {"where",         3, {kMask, kTensor, kOperand}, kBroadcast, rules::AnyOperand, function},
        {"masked_fill",   2, {kTensor, kMask, kNumber},  kBroadcast, rules::AnyOperand, named},

        {"flip",          2, {kArray, kDims},  kBroadcast, rules::First, pure},
        {"roll",          2, {kArray, kShift}, kBroadcast, rules::First, pure},
        {"cumsum",        2, {kArray, kDim},   kBroadcast, rules::Total, named},
        {"msort",         1, {kArray},         kBroadcast, rules::First, pure},
        {"tril",          1, {kTable},         kBroadcast, rules::First, named},
        {"triu",          1, {kTable},         kBroadcast, rules::First, named},

        {"sum",           6, {kTensor},          kReduceAll, rules::Total, pure},
        {"max",           1, {kTensor},          kReduceAll, rules::First, pure},
        {"min",           1, {kTensor},          kReduceAll, rules::First, pure},
        {"median",        1, {kTensor},          kReduceAll, rules::First, pure},
        {"sum.dim",       2, {kArray, kKeptDim}, kReduceDim, rules::Total, pure},
        {"amax",          1, {kArray, kKeptDim}, kReduceDim, rules::First, pure},
        {"amin",          1, {kArray, kKeptDim}, kReduceDim, rules::First, pure},

        {"matmul",       20, {kArray, kMatrix}, kMatrixProduct, rules::TotalOfProducts, pure_infix, "@"},
        {"linear",       20, {kArray, kMatrix}, kMatrixProduct, rules::TotalOfProducts, functional},
    };
    // clang-format on
  }();
  return table;
}

}  // namespace branchsmith::generators
