// One call of an ATen operator, as the rules that bound its results see it.
#pragma once

#include <ATen/TensorOperators.h>
#include <ATen/core/Tensor.h>

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "oracles/tensors/bound.h"

namespace branchsmith::oracles {

// How a result's elements depend on the operands', which decides the rule that bounds them.
enum class OperatorKind : std::uint8_t {
  kFactory,    // not at all
  kMovement,   // each is a copy of one
  kSelection,  // each is chosen by its rank, as by `max` or `sort`
  kPointwise,
  kSum,
  kAverage,  // with weights that are not negative
  kProduct,  // of matrices, or a convolution
  kSoftmax,
  kCount,  // by steps alone, as in `bucketize`
  kOther,
};

struct Operand {
  // Whether it says where to read or write, and so cannot be moved by a little.
  [[nodiscard]] bool IsIndex() const;

  std::string name;  // in the operator's schema
  int position = 0;  // if the argument is a list
  at::Tensor real;
  Bound bound;
  bool is_written = false;
  int mantissa_bits = 0;     // that torch's settings let a kernel cut a factor down to; 0 if none
  bool is_foldable = false;  // a weight, which freezing may multiply by a later factor and round
};

// The operator fails on other values than the real ones, or gives them another shape.
struct Unfollowable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

using Tensors = std::vector<at::Tensor>;
using Bounds = std::vector<Bound>;

struct Operation {
  [[nodiscard]] OperatorKind Kind() const;
  [[nodiscard]] bool IsOneOf(std::initializer_list<std::string_view> names) const;
  [[nodiscard]] bool Has(const std::string& argument) const { return numbers.contains(argument); }
  [[nodiscard]] double Number(const std::string& argument, double otherwise) const;
  [[nodiscard]] Bounds OperandBounds() const;
  // Whether the backend may round to 16 bits on the way to its result, where eager does not.
  [[nodiscard]] bool RoundsOnTheWay() const;
  // The dtype to which a backend may round this operand or result.
  [[nodiscard]] at::ScalarType DtypeOf(const at::Tensor& real) const;
  // The results for other values of the operands, widened. The arguments `alpha` and `beta` are
  // replaced by their sizes to this `power`, unless it is 0. Throws Unfollowable.
  [[nodiscard]] Tensors Evaluate(const Tensors& values, int power = 0) const;

  std::string name;  // without namespace, overload, or the underscore of an in-place form
  bool is_pointwise = false;
  at::ScalarType precision = at::kDouble;  // the finest in which the backend computes
  bool has_narrow_steps = false;           // the backend does not widen 16 bits to compute
  std::vector<Operand> operands;
  // The other arguments that are given: numbers, lists of them, and an empty list for a text.
  std::map<std::string, std::vector<double>> numbers;
  Tensors results;  // the real ones, those written in place first
  std::function<Tensors(const Tensors& values, int power)> run;
};

Tensors CentersOf(const Bounds& bounds);

// Which of torch's precision settings governs an operator: "matmul", "conv", "rnn", or none.
std::string_view ProductFamilyOf(std::string_view operator_name);
// False for an argument that is only added, such as a bias or a mask.
bool IsFactor(std::string_view operator_name, std::string_view argument);
// The bits of the mantissa that "tf32" or "bf16" keeps; 0 for any other precision.
int MantissaBitsOf(std::string_view precision);

}  // namespace branchsmith::oracles
