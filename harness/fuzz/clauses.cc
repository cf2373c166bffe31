#include "harness/fuzz/clauses.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "generators/ir/slices.h"
#include "harness/fuzz/dense_cause.h"
#include "harness/protocol/contracts.h"
#include "harness/records.h"
#include "harness/triage/cause/stages.h"
#include "harness/triage/findings/table.h"

namespace branchsmith::fuzz {
namespace {

using oracles::kInferenceOnly;
using oracles::kReturnsCopies;

constexpr std::string_view kReusesResults = "reuses_results";
constexpr std::string_view kSmallIntegers = "small_integers";
constexpr std::string_view kWritesInputs = "writes_inputs";

// Each has two operators, since a backend may leave a graph of one to eager.
struct Arithmetic {
  const char* value;
  const char* write;
};
constexpr Arithmetic kAdding{"$0 + $0 + $0", "$0.add_($0 + $0) + $0"};
constexpr Arithmetic kMultiplying{"$0 * 3 * 5", "$0.mul_(3) * 5"};

struct PlainProgram {
  std::string_view clause;
  const char* input = "$DATA";
  const char* result = "{value}";
  std::uint32_t calls = 1;
};

constexpr auto kPlainPrograms = std::to_array<PlainProgram>({
    {.clause = kInferenceOnly, .input = "$DATA.requires_grad_()"},
    {.clause = kReturnsCopies, .input = "$DATA.t()"},
    {.clause = kReturnsCopies, .result = "($0.t(), {value})"},
    {.clause = kReusesResults, .calls = 2},
    {.clause = kSmallIntegers, .input = "torch.tensor([2**33 + 5, 7])$DEVICE"},
    {.clause = kWritesInputs, .result = "{write}"},
});

generators::Program ProgramOf(const PlainProgram& plain, const Arithmetic& arithmetic = kAdding) {
  using generators::Type;
  generators::Program program{
      .variables = {{.name = "x",
                     .type = Type::Tensor(generators::Dtype::kFloat32, {3, 4}),
                     .home = generators::Home::kArgument,
                     .initial = plain.input,
                     .salt = 1,
                     .is_renewed = true},
                    {"t", {"any"}}},
      .statements = {{.text = "@1 = " + fmt::format(fmt::runtime(plain.result),
                                                    fmt::arg("value", arithmetic.value),
                                                    fmt::arg("write", arithmetic.write))}},
      .results = {1},
      .subject = kAnyOperator};
  if (plain.clause == kSmallIntegers)
    program.variables[0].type = Type::Tensor(generators::Dtype::kInt64, {2});
  for (std::uint32_t call = 1; call <= plain.calls; ++call) {
    program.calls.push_back(
        {.values = call, .rows = call == 1 ? 0 : -1, .inputs = generators::Inputs::kOrdinary});
  }
  return program;
}

bool AddsSmallIntegers(const FuzzSettings& settings, pool::Worker& worker) {
  Runner runner(settings, worker);
  const generators::Program small =
      ProgramOf({.clause = kSmallIntegers, .input = "torch.tensor([5, 7])$DEVICE"});
  const triage::Trial trial = runner.trials().Run(runner.Write(small, settings.pipeline));
  return std::ranges::none_of(trial.judgement.findings, triage::IsWrongValue);
}

// Then the fault is one of `add`, and stepping around it would hide those of other operators.
bool IsRightWithoutAdding(const PlainProgram& plain, const FuzzSettings& settings,
                          pool::Worker& worker) {
  Runner runner(settings, worker);
  const triage::Trial trial =
      runner.trials().Run(runner.Write(ProgramOf(plain, kMultiplying), settings.pipeline));
  return CellVerdictOf(trial.Summary()) == triage::CellVerdict::kAgree;
}

bool IsLargeInteger(const generators::Variable& variable) {
  return variable.home == generators::Home::kArgument && variable.type.IsTensor() &&
         variable.type.dtype == generators::Dtype::kInt64 &&
         variable.flavour < generators::Flavour::kPositive;
}

}  // namespace

bool HasLargeIntegers(const generators::Program& program) {
  return program.IsDense() && std::ranges::any_of(Mentions(program.statements), [&](auto& each) {
           return IsLargeInteger(program.variables[each.variable]);
         });
}

generators::Program WithinContract(generators::Program program, const protocol::Pipeline& tested) {
  if (!program.IsDense() || !protocol::ContractOf(tested.target.name).small_integers)
    return program;
  for (generators::Variable& each : program.variables | std::views::filter(IsLargeInteger)) {
    each.flavour = generators::Flavour::kRanged;
    each.range = {-9, 9};
  }
  return program;
}

std::string_view ClauseFor(const oracles::Evidence& evidence, bool has_large_integers) {
  switch (evidence.symptom) {
    case oracles::Symptom::kRequiresGrad:
      return kInferenceOnly;
    case oracles::Symptom::kStrides:
    case oracles::Symptom::kSharing:
      return kReturnsCopies;
    case oracles::Symptom::kReusedResult:
      return kReusesResults;
    case oracles::Symptom::kValue:
      if (evidence.Concerns(oracles::Concern::kState)) return kWritesInputs;
      return has_large_integers ? kSmallIntegers : "";
    default:
      return "";
  }
}

Json Allowing(std::string_view clause) {
  Json clauses;
  clauses[std::string(clause)] = clause != kWritesInputs;
  return clauses;
}

std::optional<Suspect> PlainProgramNeeding(std::string_view clause, const FuzzSettings& settings,
                                           pool::Worker& worker) {
  for (const PlainProgram& plain : kPlainPrograms) {
    if (plain.clause != clause) continue;
    Runner runner(settings, worker);
    Suspect suspect{.program = ProgramOf(plain)};
    suspect.trial = runner.trials().Run(runner.Write(suspect.program, settings.pipeline));
    std::vector<oracles::Evidence>& found = suspect.trial.judgement.findings;
    if (found.empty() || ClauseFor(found.front(), HasLargeIntegers(suspect.program)) != clause)
      continue;
    if (clause == kSmallIntegers && !AddsSmallIntegers(settings, worker)) continue;
    if (IsRightWithoutAdding(plain, settings, worker)) continue;
    runner.Write(suspect.program, settings.pipeline);
    suspect.stages = Locate(runner.trials(), suspect.trial);
    suspect.cause = DenseCause(
        suspect.program, {found.front(), StageOf(suspect.stages), suspect.trial.compiled.frames,
                          WordsOf(suspect.program, worker)});
    return suspect;
  }
  return std::nullopt;
}

}  // namespace branchsmith::fuzz
