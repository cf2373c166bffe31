#include "harness/fuzz/kindred.h"

#include <algorithm>
#include <array>
#include <map>
#include <ranges>

#include "generators/strings.h"

namespace branchsmith::fuzz {
namespace {

// Operators that take the same arguments, and that a backend may give one implementation.
constexpr std::array kKinds = {"all any",
                               "amax amin max min",
                               "argmax argmin",
                               "clamp clip",
                               "clamp_max clamp_min",
                               "cummax cummin",
                               "cumsum cumprod logcumsumexp",
                               "div divide true_divide floor_divide",
                               "floor ceil trunc round",
                               "maximum minimum fmax fmin",
                               "remainder fmod",
                               "softmax log_softmax softmin",
                               "sort argsort",
                               "sum nansum mean nanmean",
                               "tril triu",
                               "var std var_mean std_mean"};

// Only a kind's first few are tried in the place of another.
constexpr std::string_view kOnTwoTensors =
    "add mul sub atan2 copysign div floor_divide fmax fmin fmod hypot logaddexp maximum minimum "
    "pow remainder rsub true_divide xlogy";
constexpr std::size_t kMostTried = 2;

struct Symbol {
  std::string_view name;
  std::string_view kind;  // in Python's syntax tree
  std::string_view text;
};
constexpr auto kSymbols = std::to_array<Symbol>({{"add", "Add", "+"},
                                                 {"mul", "Mult", "*"},
                                                 {"sub", "Sub", "-"},
                                                 {"div", "Div", "/"},
                                                 {"floor_divide", "FloorDiv", "//"},
                                                 {"pow", "Pow", "**"},
                                                 {"remainder", "Mod", "%"}});

std::string Swapped(const reduce::Syntax& program, std::string_view name, std::string_view other) {
  const auto symbol = std::ranges::find(kSymbols, name, &Symbol::name);
  const auto other_symbol = std::ranges::find(kSymbols, other, &Symbol::name);
  std::map<std::size_t, std::pair<std::size_t, std::string_view>, std::greater<>> edits;
  for (const reduce::Node& node : program.nodes()) {
    // What lies outside the functions makes their inputs.
    if (node.Scope().owner == nullptr) continue;
    if (node.kind == "Attribute" && (node.name == name || node.name == std::string(name) + "_"))
      edits[node.end - node.name.size()] = {name.size(), other};
    if ((node.kind == "BinOp" || node.kind == "AugAssign") && symbol != kSymbols.end() &&
        other_symbol != kSymbols.end() && node.name == symbol->kind)
      edits[program.source().find(symbol->text, node.children.front()->end)] = {symbol->text.size(),
                                                                                other_symbol->text};
  }
  std::string source = program.source();
  for (const auto& [place, edit] : edits) source.replace(place, edit.first, edit.second);
  return source;
}

}  // namespace

std::string KindAtFault(const std::string& name, const reduce::Syntax& program,
                        const std::function<bool(const std::string&)>& shows) {
  const auto shows_with_another = [&](std::string_view kind) {
    auto members = generators::Split(kind, ' ');
    if (std::erase(members, name) == 0) return false;
    // `std_mean` has two results, as has only `var_mean`.
    std::ranges::stable_partition(members, [&](std::string_view other) {
      return other.ends_with("_mean") == name.ends_with("_mean");
    });
    return std::ranges::any_of(members | std::views::take(kMostTried), [&](std::string_view other) {
      const std::string swapped = Swapped(program, name, other);
      return swapped != program.source() && shows(swapped);
    });
  };
  if (shows_with_another(kOnTwoTensors)) return kArithmetic;
  const auto* const kind = std::ranges::find_if(kKinds, shows_with_another);
  if (kind == kKinds.end()) return "";
  return "an operator like " + std::string(generators::Split(*kind, ' ').front());
}

}  // namespace branchsmith::fuzz
