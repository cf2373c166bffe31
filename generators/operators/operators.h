// What the generator knows about a tensor operator. The rows are in operator_table.cc.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "generators/ir/type.h"

namespace branchsmith::generators {

// The ways to write an operator in Python, and two tags by which constructs select rows.
enum Form : std::uint16_t {
  kFunction = 1U << 0U,    // torch.op(x, ...)
  kNnFunction = 1U << 1U,  // F.op(x, ...)
  kMethod = 1U << 2U,      // x.op(...)
  kExpression = 1U << 3U,  // `arguments` is the whole expression, such as "$x + $other"
  kInPlace = 1U << 4U,     // x.op_(...)
  kStatement = 1U << 5U,   // `arguments` is a statement that changes x, such as "@x += $other"
  kOut = 1U << 6U,         // torch.op(x, ..., out=y)
  kArithmetic = 1U << 7U,  // tag: simple enough to fill any program
  kView = 1U << 8U,        // tag: the result shares x's memory
};
using Forms = unsigned;  // a set of Form

// What an operator accepts as x.
struct InputRange {
  [[nodiscard]] bool Contains(Dtype dtype) const { return lowest <= dtype && dtype <= highest; }

  Dtype lowest;
  Dtype highest;
  // For an operator such as log that gives NaN for some values: x, moved to where it does not.
  std::string_view into_domain;
};

// The result's dtype, unless the arguments name one.
enum class ResultDtype : std::uint8_t {
  kPromoted,     // that of the operands
  kIntsToFloat,  // the same, but float32 for integers and bools
  kIntsToInt64,  // the same, but int64 for integers and bools
  kReturnsBool,
  kReturnsIndices,
};

// A row of operator_table.cc, which explains the columns. A name may have several rows.
struct Operator {
  [[nodiscard]] bool Has(Form form) const { return (forms & form) != 0; }
  // Without its module: "expit" for torch.special.expit.
  [[nodiscard]] std::string_view ShortName() const { return name.substr(name.rfind('.') + 1); }

  std::string_view name;
  int weight = 0;
  Forms forms = 0;
  InputRange input;
  std::string_view arguments;
  std::string_view shapes;
  ResultDtype result = ResultDtype::kPromoted;
};

std::span<const Operator> Operators();

// Every ShortName(). A list of supported operators is written in these.
const std::set<std::string, std::less<>>& OperatorNames();

}  // namespace branchsmith::generators
