#include "harness/fuzz/witnesses.h"

#include <fmt/format.h>

#include <array>

#include "harness/fuzz/clauses.h"
#include "harness/strings.h"

namespace branchsmith::fuzz {
namespace {

struct Witness {
  const char* trait = "";
  // `data` makes a float32 tensor of a shape, with other values at each call.
  const char* inputs = "data(3, 4)";
  // Two operators, since a backend may leave a graph of one to eager.
  const char* result = "x.OP(x).OP(x)";
  std::array<const char*, 2> operators = {"add", "mul"};
};

// A program has its first trait that is enough, so those that others imply come last.
constexpr auto kWitnesses = std::to_array<Witness>({
    {kAnyOperator},
    {.trait = "a write to an input", .result = "x.OP_(x.OP(x)).OP(x)"},
    {.trait = "a write to an input", .result = "x.flatten().OP_(3).OP(2)"},
    {.trait = "a write to an input", .result = "x[:, ::2].OP_(3).OP(2)"},
    {.trait = "a write in place", .result = "x.OP(x).OP_(x)"},
    {.trait = "a write in place", .result = "x.OP(x).t().OP_(3).OP(2)"},
    {.trait = "a write in place", .result = "[y := x.OP(x), y[0].OP_(x[1]), y.OP(x)][2]"},
    {.trait = "a write in place", .result = "[y := x.OP(x), y.OP_(x), y.OP(x)][2]"},
    {.trait = "a view among the results", .result = "x.OP(x).t()"},
    {.trait = "a view among the results", .result = "x.t(), x.OP(x)"},
    {.trait = "a view among the results", .result = "(y := x.OP(x)), y[0]"},
    {"a dynamic size", "data(2 + call, 5 - call // 2)"},
    {"a dynamic size", "data(2 + call, 4)", "x.OP(x).OP(x.shape[0])"},
    {"a gradient", "data(3, 4).requires_grad_()"},
    {"a gradient", "data(3, 4).requires_grad_(), data(3, 4).neg().requires_grad_()",
     "x.OP(y).OP(y)"},
    {"a gradient", "data(3, 4).requires_grad_(), data(4).requires_grad_()", "x.OP(y).OP(y)"},
    {"an input that is not contiguous", "data(4, 3).t()"},
    {"an input that is not contiguous", "data(3, 4), data(4, 3).t()", "x.OP(y).OP(y)"},
    {"an input that is not contiguous", "data(3, 8)[:, ::2]"},
    {"an input that is not contiguous", "data(4, 4)[1:]"},
    {"an input that is not contiguous", "data(4).expand(3, 4)"},
    {"an input that is not contiguous", "data(1, 3, 2, 2).to(memory_format=torch.channels_last)"},
    {"inputs that share memory", "(x := data(3, 4)), x.view(3, 4)", "x.OP_(y.OP(y)).OP(y)"},
    {"special values", "data(3, 4) * torch.tensor([torch.nan, torch.inf, -torch.inf, -0.0])"},
    {.trait = "a keyword",
     .result = "x.OP",
     .operators = {"add(x, alpha=3).neg()", "sum(0, keepdim=True).neg()"}},
    {.trait = "the keyword alpha", .result = "x.OP(x, alpha=3).neg()", .operators = {"add", "sub"}},
    {.trait = "the keyword dim", .result = "x.OP(dim=0).neg()", .operators = {"sum", "softmax"}},
    {.trait = "the keyword keepdim",
     .result = "x.OP(0, keepdim=True).neg()",
     .operators = {"sum", "amax"}},
    {.trait = "the keyword dtype",
     .result = "x.OP(0, dtype=torch.float64).neg()",
     .operators = {"sum", "softmax"}},
    {.trait = "the keyword correction",
     .result = "x.OP(0, correction=2).neg()",
     .operators = {"var", "std"}},
    {.trait = "the keyword eps",
     .result = "torch.nn.functional.OP(x, (4,), eps=0.5).neg()",
     .operators = {"layer_norm", "rms_norm"}},
    {.trait = "the keyword diagonal",
     .result = "x.OP(diagonal=1).neg()",
     .operators = {"tril", "triu"}},
    {"the keyword stride",
     "data(1, 1, 9)",
     "torch.nn.functional.OP(x, 2, stride=3).neg()",
     {"avg_pool1d", "max_pool1d"}},
    {"the keyword padding",
     "data(1, 1, 9)",
     "torch.nn.functional.OP(x, 2, padding=1).neg()",
     {"avg_pool1d", "max_pool1d"}},
    {"the keyword ceil_mode",
     "data(1, 1, 9)",
     "torch.nn.functional.OP(x, 2, ceil_mode=True).neg()",
     {"avg_pool1d", "max_pool1d"}},
    {.trait = "a reduction", .result = "x.OP(0).neg()", .operators = {"sum", "prod"}},
    {.trait = "a reduction", .result = "x.OP(1).neg()", .operators = {"mean", "amax"}},
    {.trait = "a reduction", .result = "x.OP().neg()", .operators = {"sum", "mean"}},
    {.trait = "a comparison", .result = "x.OP(x.abs())", .operators = {"ge", "lt"}},
    {.trait = "a comparison", .result = "x.OP(x.abs())", .operators = {"ge", "le"}},
    {"a matrix product", "data(3, 3)", "torch.OP(x, x).neg()", {"mm", "matmul"}},
    {"a negative dimension", "data(2, 3, 2)", "x.OP(-1).neg()", {"sum", "softmax"}},
    {"a negative dimension", "data(2, 3, 2)", "x.OP(dim=-2).neg()", {"sum", "softmax"}},
    {.trait = "a Python number", .result = "x.OP(0.31415926).OP(-2.7182818)"},
    {.trait = "a Python number", .result = "x.OP(3).OP(-1000)"},
    {.trait = "a Python number", .result = "(3 OP x).neg()", .operators = {"-", "/"}},
    {"half precision", "data(3, 4).half()"},
    {"half precision", "data(3, 4).bfloat16() * 1e10"},
    {"float64", "data(3, 4).double() / 7"},
    {"bools", "data(3, 4) > 0"},
    {"integers", "(data(3, 4) * 1e6).long() * 1234567"},
    {"integers", "(data(3, 4) * 1e8).int()"},
    {"integers", "(data(3, 4) * 50).to(torch.int8)"},
    {"integers", "(data(3, 4).abs() * 100).to(torch.uint8)"},
    {"mixed dtypes", "data(3, 4).int(), data(3, 4).double()", "x.OP(y).OP(y)"},
    {"a tensor without dimensions", "data(2)[1].clone()"},
    {"a tensor without elements", "data(0, 4)"},
    {"a dimension of size one", "data(1, 4, 1)"},
    {"more than two dimensions", "data(2, 3, 2)"},
    {"more than two dimensions", "data(2, 2, 2, 3)"},
    {"more than two dimensions", "data(2, 2, 2, 2, 2)"},
    {"a large tensor", "data(33, 131)"},
    {.trait = "a view", .result = "x[1:].t().OP(x[:-1].t())"},
    {"a view", "data(3, 3)", "x.OP(x.t()).neg()"},
    {"several inputs", "data(3, 4), data(3, 4).flip(0)", "x.OP(y).OP(y)", {"sub", "div"}},
    {"broadcasting", "data(4, 3), data(3)", "x.OP(y).OP(y)"},
    {.trait = "several results", .result = "x.OP(x), x.OP(x).OP(x)"},
    {.trait = "a long graph", .result = "[x := x.OP(x).sin() for _ in range(8)][-1]"},
});

std::string ProgramOf(const Witness& witness, const char* name, const std::string& device) {
  return fmt::format(R"(import torch

def data(*shape):
    count = torch.Size(shape).numel()
    return (torch.linspace(-1.7, 1.9, count) + call / 9).reshape(shape).to("{}").clone()

def forward(x, y=None):
    return {}

step, results = torch.compile(forward, backend="eager"), []
for call in range(4):
    results.append(step({}))
    if getattr(results[-1], "requires_grad", False):
        results[-1].backward(data(3, 4))
)",
                     device, ReplaceAll(witness.result, "OP", name), witness.inputs);
}

}  // namespace

std::string Witnesses::SufficientTrait(const triage::Words& traits, oracles::Symptom seen,
                                       const FuzzSettings& settings, pool::Worker& worker) {
  const std::optional<oracles::Symptom> without_any = OutcomeOf(0, settings, worker);
  if (without_any == seen) return kAnyOperator;
  for (std::size_t i = 1; i < kWitnesses.size(); ++i) {
    if (!traits.contains(kWitnesses.at(i).trait)) continue;
    const std::optional<oracles::Symptom> outcome = OutcomeOf(i, settings, worker);
    if (outcome && outcome != without_any) return kWitnesses.at(i).trait;
  }
  return "";
}

std::optional<oracles::Symptom> Witnesses::OutcomeOf(std::size_t witness,
                                                     const FuzzSettings& settings,
                                                     pool::Worker& worker) {
  if (const std::scoped_lock lock(mutex_); outcomes_.contains(witness)) return outcomes_[witness];
  std::optional<oracles::Symptom> outcome;
  for (const char* name : kWitnesses.at(witness).operators) {
    const triage::Trial trial =
        Runner(settings, worker)
            .Run(ProgramOf(kWitnesses.at(witness), name, settings.policy.device),
                 settings.pipeline);
    const std::vector<oracles::Evidence>& found = trial.judgement.findings;
    // With another symptom, one of the two shows some other fault.
    const bool is_alike = !found.empty() && (!outcome || outcome == found.front().symptom);
    outcome = is_alike ? std::optional(found.front().symptom) : std::nullopt;
    if (!outcome) break;
  }
  const std::scoped_lock lock(mutex_);
  return outcomes_[witness] = outcome;
}

std::vector<std::pair<std::string, std::string>> WitnessPrograms(const std::string& device) {
  std::vector<std::pair<std::string, std::string>> programs;
  for (const Witness& witness : kWitnesses) {
    for (const char* name : witness.operators)
      programs.emplace_back(witness.trait, ProgramOf(witness, name, device));
  }
  return programs;
}

}  // namespace branchsmith::fuzz
