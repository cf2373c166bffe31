// What the generator knows about a tensor operator. The rows are in operator_table.cc.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "generators/range.h"
#include "generators/type.h"

namespace branchsmith::generators {

enum class Spelling : std::uint8_t {
  kFunction,       // torch.add(x, y)
  kFunctional,     // F.relu(x)
  kMethod,         // x.add(y)
  kInfix,          // x + y, or -x
  kBuiltin,        // abs(x)
  kInPlaceMethod,  // x.add_(y)
  kInPlaceInfix,   // x += y
};

bool IsInPlace(Spelling spelling);

// What an operator accepts in one position.
enum class Slot : std::uint8_t {
  kTensor,
  kArray,    // a tensor of at least one dimension
  kTable,    // a tensor of two dimensions
  kMatrix,   // a square tensor of fixed size
  kMask,     // a bool tensor
  kOperand,  // a tensor, a Python number or a literal
  // The rest take only the literals that LiteralsFor lists.
  kNumber,
  kPowerOfTwo,
  kFraction,
  kTwo,
  kLowerBound,
  kUpperBound,
  kShift,
  kDim,      // printed as dim=0
  kDims,     // printed as dims=[0]
  kKeptDim,  // printed as dim=0, keepdim=True
};

// Empty for a slot that takes only variables.
std::vector<double> LiteralsFor(Slot slot);

enum class ResultRule : std::uint8_t {
  kBroadcast,
  kComparison,
  kReduceAll,
  kReduceDim,
  kMatrixProduct,
};

struct Operator {
  // What torch calls it: the key without its overload.
  [[nodiscard]] std::string_view Name() const { return key.substr(0, key.find('.')); }
  [[nodiscard]] bool Takes(Slot slot) const;
  [[nodiscard]] bool Has(Spelling spelling) const;

  std::string_view key;  // unique: "sum", "sum.dim"
  int weight = 0;        // how often it is drawn
  std::vector<Slot> slots;
  ResultRule result = ResultRule::kBroadcast;
  RangeRule range = nullptr;
  std::vector<Spelling> spellings;
  std::string_view symbol;  // for the infix spellings
};

// Each is exact on dyadic data of bounded range and, unless in place, returns a new tensor.
const std::vector<Operator>& Operators();

// Throws std::out_of_range for a key that is not in the table.
const Operator& OperatorByKey(std::string_view key);

// An operand as far as typing is concerned.
struct TypedOperand {
  Type type;
  std::optional<double> literal;
};

// Empty if `op` does not accept the operands.
std::optional<Type> ResultType(const Operator& op, const std::vector<TypedOperand>& operands);

// Whether a mode may single out `op`. Comparisons decide branches, and clamp and round keep data
// exact, so those always mean what they say.
bool ModeMayTarget(const Operator& op);

// Whether a mode may pass the arguments of any call of `op` to `replacement`.
bool CanReplace(const Operator& op, const Operator& replacement);

}  // namespace branchsmith::generators
