#include "generators/ir/encoding.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "generators/strings.h"

namespace branchsmith::generators {

// Enumerators are stored by number, so a new one goes at the end or needs an upgrade.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Interval, low, high)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Type, kind, dtype, shape)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Offer, construct, change)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Variable, name, type, home, initial, flavour, salt, is_renewed,
                                   offers, range)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Condition, comparison, threshold)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Statement, construct, is_pure, text, blocks, conditions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Call, construct, values, rows, changes, contexts, inputs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Program, variables, statements, results, calls, contexts,
                                   has_backward, options, is_decorated, settings, compiler_options)

namespace {

constexpr int kLargestSize = 1 << 18;
constexpr int kMostRows = 1024;
// Three levels for each block, of which Python allows 100.
constexpr int kDeepestValue = 320;
constexpr std::size_t kLargestRank = 8;

void Require(bool holds, const char* what) {
  if (!holds) throw DecodeError(what);
}

// Format 1 had no dense programs, and no int16.
void Upgrade(nlohmann::json& program) {
  program["compiler_options"] = nlohmann::json::object();
  for (nlohmann::json& variable : program.at("variables")) {
    variable["range"] = Variable().range;
    nlohmann::json& dtype = variable.at("type").at("dtype");
    if (dtype >= static_cast<int>(Dtype::kInt16) && dtype < static_cast<int>(Dtype::kFloat64))
      dtype = dtype.get<int>() + 1;
  }
  for (nlohmann::json& call : program.at("calls")) call["inputs"] = Inputs::kListed;
}

void Validate(const Program& program) {
  const auto check = [&](std::string_view code) {
    for (const Mention& mention : Mentions(code)) {
      Require(mention.variable < program.variables.size(), "it mentions a variable that it lacks");
    }
  };
  for (const Variable& variable : program.variables) {
    const Shape& shape = variable.type.shape;
    const bool has_data = Has(variable.initial, "$DATA");
    const auto is_sound = [&](int n) { return n <= kLargestSize && (n >= kRows || !has_data); };
    const bool is_drawable =
        ElementsOf(shape) <= kLargestSize && variable.range.low <= variable.range.high &&
        variable.range.low >= -kLargestSize && variable.range.high <= kLargestSize &&
        (variable.flavour != Flavour::kDistinct || shape.size() == 1);
    Require((is_drawable || !has_data) && variable.home <= Home::kHoisted &&
                variable.type.dtype <= Dtype::kFloat64 && shape.size() <= kLargestRank &&
                std::ranges::all_of(shape, is_sound),
            "a variable has no valid type");
    check(variable.initial);
    for (const Offer& offer : variable.offers) check(offer.change);
  }
  for (const Statement* statement : Flatten(program.statements)) {
    check(statement->text);
    const auto blocks = std::ranges::count_if(
        Split(statement->text, '\n'), [](auto line) { return BlockKindOf(line).has_value(); });
    Require(blocks == std::ssize(statement->blocks) &&
                Occurrences(statement->text, "$THRESHOLD") == statement->conditions.size() &&
                Occurrences(statement->text, "$MEASURE") == statement->conditions.size(),
            "a statement does not match its text");
  }
  for (const Id result : program.results) check(Read(result));
  for (const auto& [name, value] : program.compiler_options)
    Require(Has(name, "."), "an option has no package");
  Require(Mentions(program.options).empty(), "its options mention a variable");
  std::ranges::for_each(program.contexts, check);
  Require(!program.calls.empty() && program.calls[0].rows >= 0, "it has no first call");
  for (const Call& call : program.calls) {
    Require(call.rows <= kMostRows, "a call has too many rows");
    Require(call.inputs <= Inputs::kBadIndex, "a call has no valid inputs");
    std::ranges::for_each(call.changes, check);
    std::ranges::for_each(call.contexts, check);
  }
}

}  // namespace

std::string Encode(const Program& program) {
  return nlohmann::json{{"format", kProgramFormat}, {"program", program}}.dump();
}

Program Decode(std::string_view text) {
  try {
    bool is_threshold = false;
    const auto check = [&](int depth, nlohmann::json::parse_event_t event,
                           const nlohmann::json& value) {
      Require(depth <= kDeepestValue, "it is nested too deeply");
      Require(is_threshold || !value.is_number_float(), "a whole number is not one");
      is_threshold = event == nlohmann::json::parse_event_t::key && value == "threshold";
      return true;
    };
    nlohmann::json json = nlohmann::json::parse(text, check);
    Require(json.at("format") <= kProgramFormat, "a newer branchsmith wrote it");
    if (json.at("format") == 1) Upgrade(json.at("program"));
    const Program program = json.at("program");
    Validate(program);
    return program;
  } catch (const nlohmann::json::exception& error) {
    throw DecodeError(error.what());
  }
}

}  // namespace branchsmith::generators
