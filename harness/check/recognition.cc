#include "harness/check/recognition.h"

#include <algorithm>

#include "harness/triage/cause/neutralising.h"
#include "harness/triage/cause/reduction.h"
#include "harness/triage/cause/stages.h"
#include "harness/triage/trial/documented.h"

namespace branchsmith::check {
namespace {

constexpr double kReductionSeconds = 60;

bool HasNothingElse(const reduce::Vocabulary& words, const triage::KnownBug& bug,
                    pool::Worker& worker) {
  const auto example = bug.script.empty() ? nullptr : reduce::Parse(ReadFile(bug.script), worker);
  if (!example) return false;
  const reduce::Words allowed = VocabularyOf(*example).All();
  return std::ranges::includes(allowed, words.features) &&
         std::ranges::includes(allowed, words.operators);
}

}  // namespace

Experiment RecogniseByExperiment(const triage::Finding& finding, const triage::Trial& trial,
                                 const triage::KnownList& known, triage::Trials& trials) {
  const std::string& backend = finding.evidence.site.backend;
  const triage::Bugs bugs =
      NeutralisableBugs(known, protocol::Pipeline::Parse(backend), finding.stage, trials.worker());
  if (bugs.empty()) return {};
  const triage::Trial earliest = AtEarliestStage(trials, trial, finding.stages);
  return {FindKnownCause(trials, earliest, finding, bugs).bug, bugs};
}

const triage::KnownBug* RecogniseBySignature(triage::Finding finding,
                                             const reduce::Vocabulary& words,
                                             const triage::Trial& trial,
                                             const triage::KnownList& known,
                                             triage::Trials& trials) {
  pool::Worker& worker = trials.worker();
  const std::string& torch = worker.facts().at("torch");
  if (const triage::KnownBug* bug = known.Recognise(finding, torch)) return bug;
  std::vector<const triage::KnownBug*> candidates = known.Candidates(finding, torch);
  std::erase_if(candidates, [&](const triage::KnownBug* bug) {
    return std::ranges::count(finding.ruled_out, bug->name) > 0;
  });
  if (candidates.empty()) return nullptr;
  for (const triage::KnownBug* bug : candidates) {
    if (HasNothingElse(words, *bug, worker)) return bug;
  }
  // Each run of several processes takes seconds to start, so no reduction would come to its end.
  if (trial.settings.run.explore_at >= 0 || trial.eager.processes > 0) return nullptr;

  const oracles::Evidence& evidence = trial.judgement.findings.front();
  const triage::Reduction reduction = Reduce(finding.source,
                                             {.settings = triage::WithoutDocumented(trial),
                                              .backend = evidence.site.backend,
                                              .is_same_failure = triage::HasSymptomOf(evidence),
                                              .seconds = kReductionSeconds},
                                             trials);
  if (!reduction.is_complete) return nullptr;
  const triage::Reduction::Step& smallest = reduction.steps.back();
  finding.cause = triage::UnreducedCause({smallest.evidence, finding.stage, smallest.frames,
                                          reduce::VocabularyOf(smallest.source, worker)});
  finding.cause.is_minimal = true;
  return known.Recognise(finding, torch);
}

}  // namespace branchsmith::check
