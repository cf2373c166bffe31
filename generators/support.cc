#include "generators/support.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "generators/operators.h"

namespace branchsmith::generators {
namespace {

using Spelling = std::pair<std::string_view, std::string_view>;

constexpr auto kSymbols = std::to_array<Spelling>({
    {" + ", "add"},
    {" += ", "add"},
    {" - ", "sub"},
    {" -= ", "sub"},
    {" * ", "mul"},
    {" *= ", "mul"},
    {" / ", "div"},
    {" /= ", "div"},
    {" // ", "floor_divide"},
    {" % ", "remainder"},
    {" ** ", "pow"},
    {" @ ", "matmul"},
    {" & ", "bitwise_and"},
    {" | ", "bitwise_or"},
    {" ^ ", "bitwise_xor"},
    {" > ", "gt"},
    {" << ", "bitwise_left_shift"},
    {" >> ", "bitwise_right_shift"},
    {" >= ", "ge"},
    {" < ", "lt"},
    {" <= ", "le"},
    {" == ", "eq"},
    {" != ", "ne"},
    {"-$", "neg"},
    {"-v", "neg"},
    {"~$", "bitwise_not"},
    {".mT", "transpose"},
    {"] = ", "setitem"},
    {".data", "detach"},
});

// Calls that yield a dtype without naming it as torch.NAME.
constexpr auto kCasts = std::to_array<Spelling>({
    {".float(", "float32"},
    {".double(", "float64"},
    {".half(", "float16"},
    {".long(", "int64"},
    {".int(", "int32"},
    {".bool(", "bool"},
    {".arg", "int64"},
    {" > ", "bool"},
    {" < ", "bool"},
    {" >= ", "bool"},
    {" <= ", "bool"},
    {" == ", "bool"},
    {" != ", "bool"},
});

std::vector<std::string_view> Identifiers(std::string_view code) {
  const auto is_part = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  std::vector<std::string_view> words;
  for (auto at = std::ranges::find_if(code, is_part); at != code.end();
       at = std::find_if(at, code.end(), is_part)) {
    const auto end = std::find_if_not(at, code.end(), is_part);
    const bool is_keyword_argument = end != code.end() && *end == '=';
    if (!is_keyword_argument) words.emplace_back(at, end);
    at = end;
  }
  return words;
}

}  // namespace

bool Support::Admits(std::string_view code, const std::vector<Variable>& variables) const {
  if (operators.empty() && dtypes.empty()) return true;
  for (std::string_view word : Identifiers(code)) {
    const std::optional<Dtype> dtype = DtypeNamed(word);
    if (dtype && Has(code, Spelled(*dtype)) && !Allows(*dtype)) return false;
    if (word.ends_with('_')) word.remove_suffix(1);
    if (OperatorNames().contains(word) && !Allows(word)) return false;
  }
  const auto lacks_operator = [&](const Spelling& symbol) {
    return Has(code, symbol.first) && !Allows(symbol.second);
  };
  const auto lacks_dtype = [&](const Spelling& cast) {
    return Has(code, cast.first) && !Allows(*DtypeNamed(cast.second));
  };
  const auto is_unsupported_tensor = [&](const Mention& mention) {
    const Type& type = variables[mention.variable].type;
    const bool is_indexed = Has(code, Read(mention.variable) + "[");
    return type.IsTensor() && (!Allows(type.dtype) || (is_indexed && !Allows("getitem")));
  };
  return std::ranges::none_of(kSymbols, lacks_operator) &&
         std::ranges::none_of(kCasts, lacks_dtype) &&
         std::ranges::none_of(Mentions(code), is_unsupported_tensor);
}

}  // namespace branchsmith::generators
