#include "generators/operators/supported_operators.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <regex>
#include <utility>

#include "generators/operators/operators.h"
#include "generators/strings.h"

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
    {" > 0).sum(", "int64"},
    {" > ", "bool"},
    {" < ", "bool"},
    {" >= ", "bool"},
    {" <= ", "bool"},
    {" == ", "bool"},
    {" != ", "bool"},
});

// Whether the code takes from torch, or from a tensor, something that the table does not describe.
bool UsesUnlisted(std::string_view code, const std::vector<Variable>& variables) {
  static const std::set<std::string_view> computes_nothing = {
      "Module",   "Parameter", "Size",    "Tensor", "_dynamo",       "compile",
      "compiler", "device",    "dim",     "dtype",  "enable_grad",   "inference_mode",
      "item",     "ndim",      "no_grad", "numel",  "requires_grad", "set_grad_enabled",
      "shape",    "size",      "stride",  "mT",     "linalg",        "special"};
  if (Has(code, "checkpoint(")) return true;
  std::vector<std::string> owners = {"torch.", "F.", "nn.", "np.", "Tensor.", "linalg."};
  for (const auto& [id, binds] : Mentions(code)) {
    if (variables[id].type.IsTensor()) owners.push_back(Read(id) + ".");
  }
  return std::ranges::any_of(Identifiers(code), [&](std::string_view word) {
    const std::string_view before = code.substr(0, word.data() - code.data());
    if (std::ranges::none_of(owners, [&](auto& owner) { return before.ends_with(owner); }))
      return false;
    if (word.ends_with('_')) word.remove_suffix(1);
    return !OperatorNames().contains(word) && !computes_nothing.contains(word) &&
           !DtypeNamed(word) && !word.starts_with("is_");
  });
}

// Whether it may turn integers into floats.
bool MakesFloats(std::string_view code, const std::vector<Variable>& variables) {
  const std::set<std::string> names = OperatorsIn(code, variables);
  const auto is_used_and_floating = [&](const Operator& op) {
    return op.result == ResultDtype::kIntsToFloat && names.contains(std::string(op.ShortName()));
  };
  const auto is_decimal = [](unsigned char a, char b) { return std::isdigit(a) != 0 && b == '.'; };
  const auto is_float = [&](const Mention& m) {
    return variables[m.variable].type.kind == "float";
  };
  const Code without_variables = Substitute(code, [](const Hole&) { return "v"; });
  return std::ranges::any_of(Operators(), is_used_and_floating) || Has(code, "torch.inf") ||
         std::ranges::any_of(Mentions(code), is_float) ||
         std::ranges::adjacent_find(without_variables, is_decimal) != without_variables.end();
}

}  // namespace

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

std::set<std::string> OperatorsIn(std::string_view code, const std::vector<Variable>& variables) {
  std::set<std::string> names;
  for (std::string_view word : Identifiers(code)) {
    if (word.ends_with('_')) word.remove_suffix(1);
    if (OperatorNames().contains(word)) names.emplace(word);
  }
  for (const auto& [symbol, name] : kSymbols) {
    if (Has(code, symbol)) names.emplace(name);
  }
  const auto is_negation = [](char sign, unsigned char next) {
    return sign == '-' && (std::isalpha(next) != 0 || next == '$' || next == '(');
  };
  if (std::ranges::adjacent_find(code, is_negation) != code.end()) names.emplace("neg");
  for (const auto& [id, binds] : Mentions(code)) {
    const Code name = Read(id);
    const bool is_taken_apart = Has(code, name + "[") || Has(code, ")[") ||
                                Has(code, " in " + name) || Has(code, "reversed(" + name);
    if (is_taken_apart && variables[id].type.IsTensor()) names.emplace("getitem");
  }
  return names;
}

std::set<std::string> CalledIn(std::string_view code, const std::vector<Variable>& variables) {
  static const std::set<std::string_view> computes_nothing = {"dim", "finfo", "numel", "size"};
  // A mode such as "linear" is no operator, nor is an overload or picking one of several results.
  static const std::regex no_operator(R"(["'][^"']*["']|\[-?\d\]$|\.(Scalar|Tensor|default)\b)");
  // Nor is a builtin that computes a size.
  static const std::regex builtin(R"(([^.\w])(min|max)\()");
  const std::string text =
      std::regex_replace(std::regex_replace(std::string(code), no_operator, ""), builtin, "$1(");
  std::set<std::string> names = OperatorsIn(text, variables);
  for (std::string_view word : Identifiers(text)) {
    const auto at = static_cast<std::size_t>(word.data() - text.data());
    if (at == 0 || text[at - 1] != '.' || text[at + word.size()] != '(') continue;
    if (word.ends_with('_')) word.remove_suffix(1);
    if (!computes_nothing.contains(word)) names.emplace(word);
  }
  return names;
}

bool Support::AllowsCode(std::string_view code, const std::vector<Variable>& variables) const {
  const auto is_passed = [&](const std::string& keyword) {
    return Has(code, "(" + keyword + "=") || Has(code, " " + keyword + "=");
  };
  if (std::ranges::any_of(without_keywords, is_passed)) return false;
  if (operators.empty() && dtypes.empty()) return true;
  const bool has_floats = dtypes.empty() || IsFloating(*dtypes.rbegin());
  if (UsesUnlisted(code, variables) || (!has_floats && MakesFloats(code, variables))) return false;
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
