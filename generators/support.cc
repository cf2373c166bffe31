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

std::set<std::string> OperatorsIn(std::string_view code, const std::vector<Variable>& variables) {
  std::set<std::string> names;
  for (std::string_view word : Identifiers(code)) {
    if (word.ends_with('_')) word.remove_suffix(1);
    if (OperatorNames().contains(word)) names.emplace(word);
  }
  for (const auto& [symbol, name] : kSymbols) {
    if (Has(code, symbol)) names.emplace(name);
  }
  for (const auto& [id, binds] : Mentions(code)) {
    if (variables[id].type.IsTensor() && Has(code, Read(id) + "[")) names.emplace("getitem");
  }
  return names;
}

bool Support::Admits(std::string_view code, const std::vector<Variable>& variables) const {
  if (operators.empty() && dtypes.empty()) return true;
  const auto is_allowed = [&](const std::string& name) { return Allows(name); };
  const auto names_other_dtype = [&](std::string_view name) {
    return Has(code, "torch." + std::string(name)) && !Allows(*DtypeNamed(name));
  };
  const auto yields_other_dtype = [&](const Spelling& cast) {
    return Has(code, cast.first) && !Allows(*DtypeNamed(cast.second));
  };
  const auto has_other_dtype = [&](const Mention& mention) {
    const Type& type = variables[mention.variable].type;
    return type.IsTensor() && !Allows(type.dtype);
  };
  return std::ranges::all_of(OperatorsIn(code, variables), is_allowed) &&
         std::ranges::none_of(kDtypeNames, names_other_dtype) &&
         std::ranges::none_of(kCasts, yields_other_dtype) &&
         std::ranges::none_of(Mentions(code), has_other_dtype);
}

}  // namespace branchsmith::generators
