#include "harness/fuzz/clauses.h"

#include <algorithm>
#include <array>

#include "harness/fuzz/dense_cause.h"
#include "harness/records.h"
#include "harness/triage/cause/stages.h"

namespace branchsmith::fuzz {
namespace {

using oracles::kInferenceOnly;
using oracles::kReturnsCopies;

constexpr std::string_view kReusesResults = "reuses_results";
constexpr std::string_view kWritesInputs = "writes_inputs";

struct PlainProgram {
  std::string_view clause;
  const char* input = "$DATA";
  // Each has two operators, since a backend may leave a graph of one to eager.
  const char* result = "$0 + $0 + $0";
  std::uint32_t calls = 1;
};

constexpr auto kPlainPrograms = std::to_array<PlainProgram>({
    {.clause = kInferenceOnly, .input = "$DATA.requires_grad_()"},
    {.clause = kReturnsCopies, .input = "$DATA.t()"},
    {.clause = kReturnsCopies, .result = "($0.t(), $0 + $0 + $0)"},
    {.clause = kReusesResults, .calls = 2},
    {.clause = kWritesInputs, .result = "$0.add_($0 + $0) + $0"},
});

generators::Program ProgramOf(const PlainProgram& plain) {
  using generators::Type;
  generators::Program program{
      .variables = {{.name = "x",
                     .type = Type::Tensor(generators::Dtype::kFloat32, {3, 4}),
                     .home = generators::Home::kArgument,
                     .initial = plain.input,
                     .salt = 1,
                     .is_renewed = true},
                    {"t", {"any"}}},
      .statements = {{.text = std::string("@1 = ") + plain.result}},
      .results = {1},
      .subject = "any operator"};
  for (std::uint32_t call = 1; call <= plain.calls; ++call) {
    program.calls.push_back(
        {.values = call, .rows = call == 1 ? 0 : -1, .inputs = generators::Inputs::kOrdinary});
  }
  return program;
}

}  // namespace

std::string_view ClauseFor(const oracles::Evidence& evidence) {
  switch (evidence.symptom) {
    case oracles::Symptom::kRequiresGrad:
      return kInferenceOnly;
    case oracles::Symptom::kStrides:
    case oracles::Symptom::kSharing:
      return kReturnsCopies;
    case oracles::Symptom::kReusedResult:
      return kReusesResults;
    case oracles::Symptom::kValue:
      return evidence.Concerns(oracles::Concern::kState) ? kWritesInputs : "";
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
    if (found.empty() || ClauseFor(found.front()) != clause) continue;
    suspect.stages = Locate(runner.trials(), suspect.trial);
    suspect.cause = DenseCause(
        suspect.program, {found.front(), StageOf(suspect.stages), suspect.trial.compiled.frames,
                          WordsOf(suspect.program, worker)});
    return suspect;
  }
  return std::nullopt;
}

}  // namespace branchsmith::fuzz
