// Bounds on the numbers that a value can hold, and how operators carry them forward.
#pragma once

#include <vector>

namespace branchsmith::generators {

// The multiples of 2^-fraction_bits from -magnitude to magnitude.
struct Range {
  // The smallest range that holds `value`.
  static Range Of(double value);

  [[nodiscard]] bool Holds(double value) const;
  // How many steps of its grid the range reaches from zero.
  [[nodiscard]] double Steps() const;
  // Whether float32 holds each of its numbers, and a threshold between any two of them.
  [[nodiscard]] bool IsExact() const;

  double magnitude = 0;
  int fraction_bits = 0;
};

Range Join(Range a, Range b);

// Every argument and attribute of a program lies in this range.
inline constexpr Range kDataRange = {8, 1};

struct RuleInputs {
  std::vector<Range> operands;
  int elements = 1;  // of the first operand, at most
};

// Bounds an operator's result, and its partial results in any order of evaluation.
using RangeRule = Range (*)(const RuleInputs&);

namespace rules {

Range First(const RuleInputs& in);
Range AnyOperand(const RuleInputs& in);
Range Clamped(const RuleInputs& in);
Range Rounded(const RuleInputs& in);
Range Unit(const RuleInputs& in);
Range Sum(const RuleInputs& in);
Range Product(const RuleInputs& in);
Range Square(const RuleInputs& in);
Range Quotient(const RuleInputs& in);
Range FirstOrProduct(const RuleInputs& in);
Range SumWithProduct(const RuleInputs& in);
Range Interpolated(const RuleInputs& in);
Range Total(const RuleInputs& in);
Range TotalOfProducts(const RuleInputs& in);

}  // namespace rules
}  // namespace branchsmith::generators
