#include "harness/fuzz/dense_cause.h"

#include <fmt/format.h>

#include <algorithm>

#include "generators/build/printer.h"
#include "generators/ir/names.h"
#include "generators/ir/slices.h"
#include "generators/operators/supported_operators.h"
#include "generators/strings.h"
#include "oracles/errors/errors.h"

namespace branchsmith::fuzz {

using generators::Program;
using triage::Cause;

namespace {

std::size_t DifferingCall(const Program& program, const oracles::Evidence& evidence) {
  std::size_t call = 0;
  for (int events = 0; call + 1 < program.calls.size(); ++call) {
    events += program.HasBackwardAfter(program.calls[call]) ? 2 : 1;
    if (events > evidence.event) break;
  }
  return call;
}

Program SliceOf(const Program& program, const oracles::Evidence& evidence) {
  for (std::size_t i = 0; i < program.results.size() && evidence.site.IsCall(); ++i) {
    if (evidence.path == fmt::format("result[{}]", i))
      return SliceForResult(program, program.results[i]);
  }
  const generators::Names names(program);
  for (const generators::Id id : names.parameters()) {
    if (evidence.path.starts_with(names[id] + ".grad")) return SliceForGradient(program, id);
    if (evidence.path == names[id] && evidence.site.IsCall()) return SliceForWrites(program, id);
  }
  return program;
}

}  // namespace

reduce::Vocabulary WordsOf(const Program& program, pool::Worker& worker) {
  const generators::Purpose purpose =
      program.IsDense() ? generators::Purpose::kVocabulary : generators::Purpose::kTest;
  return reduce::VocabularyOf(Print(program, {.purpose = purpose}).source, worker);
}

reduce::DenseFailure FailureOf(const Program& program, const oracles::Evidence& evidence) {
  const Program slice = SliceOf(program, evidence);
  return {DifferingCall(program, evidence), evidence.site.IsBackward(),
          slice.statements.empty() ? program : slice};
}

Cause DenseCause(const Program& program, const triage::Observation& observation) {
  const oracles::Evidence& evidence = observation.evidence;
  Cause cause = UnreducedCause(observation);
  const generators::Inputs inputs = program.calls[DifferingCall(program, evidence)].inputs;
  bool adds_with_factor = false;
  for (const generators::Statement& statement : program.statements) {
    const reduce::Words called = CalledIn(statement.text, program.variables);
    // Dozens of rewrites lead to one kernel, which has its own layout and its own way with NaN.
    const bool is_fused = triage::IsAttention(called) &&
                          (IsNonFinite(inputs) || evidence.symptom == oracles::Symptom::kStrides);
    cause.needs.merge(is_fused ? reduce::Words{"attention"} : reduce::Words(called));
    cause.mentions.insert(called.begin(), called.end());
    adds_with_factor |=
        generators::Has(statement.text, ".add(") && generators::Has(statement.text, "alpha=");
  }
  // These only give a view a kernel, or a kernel a second operator.
  reduce::Words rest = cause.needs;
  for (const char* plain : {"abs", "add", "clone", "detach", "mul", "neg"}) rest.erase(plain);
  if (adds_with_factor) rest.insert("add");
  const bool dies = evidence.symptom == oracles::Symptom::kDies;
  if (!rest.empty() || dies) cause.needs = rest;
  // Another operator may be needed only to make it a graph for training, which has other rewrites.
  if (evidence.symptom == oracles::Symptom::kStrides && rest.contains("attention"))
    cause.needs = {"attention"};
  // The finding of a neighbour must not explain it.
  if (!program.subject.empty()) cause.needs = cause.mentions = {program.subject};
  for (const auto& [option, value] : program.compiler_options)
    cause.needs.insert(option.substr(option.find('.') + 1));
  if (!program.options.empty()) cause.needs.insert("dynamic");
  cause.mentions.insert(cause.needs.begin(), cause.needs.end());
  // A program that hangs is not reduced, so most of its operators have nothing to do with it.
  if (oracles::IsHang(evidence) && program.subject.empty()) cause.needs.clear();
  if (triage::IsToldByItsMessage(evidence) || (dies && cause.needs.empty())) return cause;

  cause.basis = Cause::Basis::kGraph;
  // AOTAutograd writes to the inputs after the graph has run, whichever operators it has.
  if (inputs == generators::Inputs::kBadIndex && cause.stage == protocol::Stage::kAten &&
      evidence.Concerns(oracles::Concern::kState)) {
    cause.needs = {"an error after a write"};
    return cause;
  }
  if (IsNonFinite(inputs)) cause.situation.insert("special values");
  if (evidence.site.IsBackward()) cause.situation.insert("backward");
  const auto is_float = [&](const generators::Mention& each) {
    return !each.binds && program.variables[each.variable].type.IsFloatTensor();
  };
  // Integers have no NaN, so their special values are the ends of their range.
  if (std::ranges::none_of(Mentions(program.statements), is_float)) cause.situation = {"integers"};
  return cause;
}

}  // namespace branchsmith::fuzz
