// The `effects` oracle: arguments, reachable state, earlier results and the random generators.
#include <algorithm>

#include "oracles/oracle.h"

namespace branchsmith::oracles {
namespace {

// Judges only results that are still alive on both sides.
std::optional<Evidence> FindOverwrite(const EventPair& pair) {
  for (const EarlierResult& expected : pair.eager.earlier) {
    for (const EarlierResult& actual : pair.compiled.earlier) {
      if (actual.event != expected.event || actual.access != expected.access) continue;
      if (actual.changed == expected.changed) continue;
      const Contract& contract = pair.promises.contract;
      if (actual.changed ? contract.reuses_results : contract.returns_copies) continue;
      return Evidence{.title = actual.changed ? "an earlier result is overwritten by a later call"
                                              : "an earlier result misses a later call's write",
                      .path = expected.access + " of call " + std::to_string(expected.call),
                      .eager = expected.changed ? "changes" : "keeps its values",
                      .compiled = actual.changed ? "changes" : "keeps its values",
                      .probe = {.expression = "watched",
                                .watch_event = expected.event,
                                .watch = expected.access},
                      .symptom = actual.changed ? Symptom::kReusedResult : Symptom::kOther};
    }
  }
  return std::nullopt;
}

std::optional<Evidence> FindSpill(const EventPair& pair) {
  for (const std::string& access : pair.compiled.spilled) {
    if (std::ranges::count(pair.eager.spilled, access) > 0) continue;
    return Evidence{.title = "memory beside an argument is overwritten",
                    .path = "the tensor that " + access + " is a slice of",
                    .eager = "keeps its other elements",
                    .compiled = "changes them",
                    .probe = {.expression = "hash(tuple(" + access + ".untyped_storage()))"}};
  }
  return std::nullopt;
}

// Dynamo models Python's generator exactly. Most backends are free in how they draw from torch's.
std::optional<Evidence> FindStrayStream(const EventPair& pair) {
  const std::vector<std::string>& eager = pair.eager.streams;
  const std::vector<std::string>& compiled = pair.compiled.streams;
  const auto describe = [&](int stream, const std::string& name, const std::string& state) {
    return Evidence{
        .title = name + " random generator is in another state after the call",
        .path = "the random state",
        .eager = eager[stream].empty() ? "leaves it alone" : "changes it",
        .compiled = compiled[stream].empty() ? "leaves it alone" : "changes it another way",
        .probe = {.expression = "hash(tuple(" + state + "))"},
        .symptom = Symptom::kRandomState};
  };
  if (eager.at(1) != compiled.at(1)) return describe(1, "Python's", "random.getstate()[1]");
  if (eager[0] != compiled[0] &&
      (pair.promises.is_exact || pair.compiled.site.asks_for_eagers_draws)) {
    return describe(0, "torch's", "torch.get_rng_state().tolist()");
  }
  if (eager[0] != compiled[0] && pair.compiled.site.IsCall() && pair.compiled.rewinds &&
      !pair.eager.rewinds) {
    Evidence evidence = describe(0, "torch's", "torch.get_rng_state().tolist()");
    evidence.compiled = "puts it back, so that the same numbers are drawn again";
    return evidence;
  }
  return std::nullopt;
}

std::vector<Evidence> JudgeEffects(const EventPair& pair) {
  std::vector<Evidence> found;
  for (const auto find : {FindOverwrite, FindSpill, FindStrayStream}) {
    if (const std::optional<Evidence> evidence = find(pair)) found.push_back(*evidence);
  }
  return found;
}

const OracleRegistration kEffectsOracle({.name = "effects",
                                         .concern = Concern::kState,
                                         .regions = {Region::kArgument, Region::kState,
                                                     Region::kTorchState},
                                         .judge_event = JudgeEffects});

}  // namespace
}  // namespace branchsmith::oracles
