// What the generator knows about a tensor operator. The rows are in operator_table.cc.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "generators/strings.h"

namespace branchsmith::generators {

// The result's dtype, unless the arguments name one.
enum class Yields : std::uint8_t {
  kPromoted,  // that of the operands
  kFloating,  // the same, but float32 for integers
  kWidened,   // the same, but int64 for integers
  kBool,
  kIndices,
};

// One way to use an operator on a tensor x. A name may have several rows.
struct Operator {
  [[nodiscard]] bool Has(char spelling) const {
    return spellings.find(spelling) != std::string_view::npos;
  }
  // Without its module: "expit" for torch.special.expit.
  [[nodiscard]] std::string_view ShortName() const { return name.substr(name.rfind('.') + 1); }

  std::string_view name;
  int weight = 0;
  // f: torch.op(x, ...)   F: F.op(x, ...)   m: x.op(...)   i: x.op_(...)   o: with out=
  // e: `arguments` is the whole expression   s: it is a statement that changes x
  // Also c for the plain arithmetic that every program may use, and v if the result is a view.
  std::string_view spellings;
  // Of x. a: any dtype   n: not bool   f: floating   w: float32 or float64   i: not floating
  // j: integer   b: bool. Then p if x should be positive, or u if it should lie between -1 and 1.
  std::string_view accepts;
  // A snippet. What follows a # comes after the call. Besides $x, $y and the scalars:
  //   $tensor, $mask   one that broadcasts with x;  $other  that, or a number
  //   $number          a scalar that suits x;  $divisor  a number or a tensor without zeros
  //   $d               the dimension d of `shapes`;  $dim  perhaps as dim=;  $keep  perhaps keepdim
  //   $t_ab            a tensor of x's dtype and that shape; $p_ positive, $i_ indices, $m_ a mask
  //   $size_ab         those sizes, with commas;  $dtype, $ftype  any dtype, a floating one
  std::string_view arguments;
  // Empty for broadcasting, or x's shape, `>` and the result's. A small letter is one size; L and R
  // are any number of them. In the result k is 1 under $keep, and ? is a size not known here.
  std::string_view shapes;
  Yields yields = Yields::kPromoted;
};

std::span<const Operator> Operators();

// The short names, which are what limits the operators.
const std::set<std::string, std::less<>>& OperatorNames();

}  // namespace branchsmith::generators
