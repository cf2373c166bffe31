#include "harness/sweep/plan.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "generators/operators/operators.h"
#include "harness/error.h"
#include "harness/triage/findings/table.h"

namespace branchsmith::sweep {
namespace {

using protocol::ListedOperator;
using triage::kSweptDtypes;

bool Allows(const std::set<std::string>& names, const std::string& name) {
  return names.empty() || names.contains(name);
}

bool HasForm(const ListedOperator& listed, const std::string& dtype, Form form) {
  switch (form) {
    case Form::kGradient:
      return dtype.find("float") != std::string::npos &&
             std::ranges::count(listed.gradient_dtypes, dtype) > 0;
    case Form::kWide:
      return !listed.is_delicate;
    case Form::kInPlace:
      return listed.has_in_place;
    case Form::kOut:
      return listed.has_out;
    case Form::kError:
      return listed.has_errors && dtype == *std::ranges::find_first_of(kSweptDtypes, listed.dtypes);
    default:
      return true;
  }
}

// Those that most models use come first, and neighbours in OpInfo, which are much alike, apart.
std::vector<int> InOrderOfUse(const std::vector<ListedOperator>& operators) {
  std::vector<int> numbers(operators.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  std::ranges::sort(numbers, {}, [&](int number) {
    const ListedOperator& listed = operators[number];
    const bool is_plain =
        !listed.name.starts_with("masked.") && !listed.name.starts_with("special.");
    const bool is_common = listed.name == "__getitem__" ||
                           (is_plain && generators::OperatorNames().contains(NameOf(listed)));
    return std::tuple(!is_common, triage::IdOf(EntryOf(listed)), number);
  });
  return numbers;
}

void RequireKnown(const std::vector<ListedOperator>& operators, const Selection& asked) {
  for (const std::string& name : asked.operators) {
    if (std::ranges::none_of(operators, [&](const auto& each) { return NameOf(each) == name; }))
      throw Error(fmt::format("--operators: OpInfo has no operator '{}'", name));
  }
  for (const std::string& name : asked.dtypes) {
    if (std::ranges::count(kSweptDtypes, name) == 0)
      throw Error(
          fmt::format("--dtypes: '{}' is not one of {}", name, fmt::join(kSweptDtypes, ", ")));
  }
}

}  // namespace

std::string NameOf(const ListedOperator& listed) {
  return listed.name.substr(listed.name.rfind('.') + 1);
}

std::string EntryOf(const ListedOperator& listed) {
  return listed.variant.empty() ? listed.name : fmt::format("{} ({})", listed.name, listed.variant);
}

std::vector<Turn> PlanTurns(const std::vector<ListedOperator>& operators, const Selection& asked,
                            const Selection& supported) {
  RequireKnown(operators, asked);
  // What is asked for by name is tried even if the contract leaves it out.
  const auto& names = asked.operators.empty() ? supported.operators : asked.operators;
  const auto& dtypes = asked.dtypes.empty() ? supported.dtypes : asked.dtypes;
  const std::vector<int> numbers = InOrderOfUse(operators);
  std::vector<Turn> turns;
  for (int round = 0; round <= static_cast<int>(Form::kMore); ++round) {
    const auto form = static_cast<Form>(round);
    for (const std::string dtype : kSweptDtypes) {
      for (const int number : numbers) {
        const ListedOperator& listed = operators[number];
        if (Allows(names, NameOf(listed)) && Allows(dtypes, dtype) &&
            std::ranges::count(listed.dtypes, dtype) > 0 && HasForm(listed, dtype, form))
          turns.push_back({number, dtype, form});
      }
    }
  }
  if (turns.empty()) throw Error("none of these operators takes one of these dtypes");
  return turns;
}

std::map<std::string, std::set<std::string>> CellsOf(const std::vector<Turn>& turns,
                                                     const std::vector<ListedOperator>& operators) {
  std::map<std::string, std::set<std::string>> cells;
  for (const Turn& turn : turns) cells[NameOf(operators[turn.number])].insert(turn.dtype);
  return cells;
}

}  // namespace branchsmith::sweep
