// The part of ProgramTriage that settles a cause by experiment.
#include <algorithm>

#include "harness/fuzz/kindred.h"
#include "harness/fuzz/program_triage.h"
#include "harness/triage/cause/components.h"

namespace branchsmith::fuzz {
namespace {

using triage::Finding;
using triage::Trial;

// `reached` is as in protocol::LowerReply.
triage::Words LoweringsAmong(const std::vector<std::string>& reached) {
  static const triage::Words in_any_kernel = {
      "abs",     "add",     "alias", "clone",   "convert_element_type",
      "expand",  "getitem", "mul",   "neg",     "permute",
      "reshape", "select",  "slice", "squeeze", "unsqueeze",
      "view",    "sub"};
  triage::Words lowerings;
  for (const std::string& each : reached) {
    const std::string name = each.substr(0, each.find_first_of(". "));
    const bool is_rewrite = each.find(' ') == std::string::npos;
    if (!is_rewrite && !name.empty() && !in_any_kernel.contains(name)) lowerings.insert(name);
  }
  return lowerings;
}

// Beside another operator, a comparison is only there to give it bools.
triage::Words WithoutHelpers(const triage::Words& lowerings) {
  triage::Words rest = lowerings;
  for (const char* helper : {"eq", "ge", "gt", "le", "lt", "ne", "logical_and", "logical_not"})
    rest.erase(helper);
  return rest.empty() ? lowerings : rest;
}

}  // namespace

triage::Neutralised ProgramTriage::FindKnownCause() {
  if (IsDense() || !CanReduce() || experiments_.bugs.empty()) return {};
  Trial trial = suspect_.trial;
  trial.settings = runner_.Write(suspect_.program, earliest_);
  if (earliest_.text != settings_.pipeline.text) trial = runner_.trials().Run(trial.settings);
  if (trial.judgement.findings.empty()) return {};
  const Finding seen{
      .evidence = suspect_.evidence(), .stage = suspect_.cause.stage, .cause = suspect_.cause};
  triage::Neutralised outcome =
      triage::FindKnownCause(runner_.trials(), trial, seen, experiments_.bugs);
  const std::vector<oracles::Evidence>& rest = outcome.rest.judgement.findings;
  if (outcome.bug == nullptr && !rest.empty() && IsSameFailure(rest.front()))
    runner_.UsePatches(outcome.rest.settings.run.patches);
  return outcome;
}

Finding ProgramTriage::AsKnown(const triage::KnownBug& bug) {
  proven_ = &bug;
  if (!bug.script.empty() && !bug.is_own) {
    const std::string script = ReadFile(bug.script);
    steps_.push_back({script.substr(0, script.find("\n# /// bug")), suspect_.evidence()});
  }
  smallest_ = {
      .evidence = suspect_.evidence(), .stage = suspect_.cause.stage, .cause = suspect_.cause};
  NoteExperiment(smallest_, proven_, {}, runner_.trials());
  return smallest_;
}

void ProgramTriage::Examine(Finding& finding, const Step& step) {
  if (proven_ != nullptr) return NoteExperiment(finding, proven_, {}, runner_.trials());
  // A missing guard gets its title only on confirmation, and may then fit other signatures.
  const bool is_examined = examined_ == step.source &&
                           smallest_.cause.mentions == finding.cause.mentions &&
                           smallest_.evidence.title == finding.evidence.title;
  if (!CanReduce() || is_examined) return;
  needs_vectors_.reset();
  const generators::Program* const dense = DenseProgramOf(step);
  Runner stock(settings_, worker());
  triage::TrialSettings request =
      dense != nullptr ? stock.Write(*dense, earliest_) : stock.Write(step.source, earliest_);
  request.run.lists_traits = finding.stage > protocol::Stage::kCapture &&
                             !earliest_.target.builds_kernels && suspect_.program.subject.empty();
  const bool may_be_known = std::ranges::any_of(
      experiments_.bugs, [&](auto* bug) { return bug->MayStartAt(finding.stage); });
  if (!may_be_known && !request.run.lists_traits && !earliest_.target.builds_kernels) return;
  Trial trial = stock.trials().Run(request);
  if (trial.judgement.findings.empty()) return;
  trial.rate = finding.rate;
  const triage::KnownBug* const bug =
      triage::FindKnownCause(stock.trials(), trial, finding, experiments_.bugs).bug;
  NoteExperiment(finding, bug, experiments_.bugs, stock.trials());
  if (bug == nullptr && request.run.lists_traits) FindTrait(finding, trial);
  if (bug == nullptr && dense != nullptr && dense->subject.empty()) FindComponent(finding, *dense);
  if (&step != &steps_.back()) return;
  examined_ = step.source;
  smallest_ = finding;
}

void ProgramTriage::FindTrait(Finding& finding, const Trial& trial) {
  // The backends that come with torch have no fault that plain programs show.
  if (earliest_.text != settings_.pipeline.text || finding.stage == protocol::Stage::kAten) return;
  const oracles::Evidence& evidence = trial.judgement.findings.front();
  triage::Words traits = finding.cause.situation;
  // An operator may make them of ordinary inputs, and then the gap is not finite.
  if (evidence.symptom == oracles::Symptom::kValue && evidence.probe.tolerance == 0)
    traits.insert("special values");
  for (const oracles::Frame& frame : trial.compiled.frames) {
    if (frame.event <= evidence.event) traits.insert(frame.traits.begin(), frame.traits.end());
  }
  finding.cause.trait =
      experiments_.witnesses.SufficientTrait(traits, evidence.symptom, settings_, worker());
  if (!finding.cause.trait.empty() || finding.cause.needs.size() != 1) return;
  const auto shows = [&](const std::string& source) {
    return Runner(settings_, worker()).Run(source, earliest_).Shows(evidence);
  };
  const auto program = reduce::Parse(trial.eager.source, worker(), reduce::Spelling::kKept);
  if (program) finding.cause.trait = KindAtFault(*finding.cause.needs.begin(), *program, shows);
  // There are many ways to get all arithmetic wrong.
  if (finding.cause.trait == kArithmetic) finding.cause.trait += ": " + evidence.title;
}

void ProgramTriage::FindComponent(Finding& finding, const generators::Program& program) {
  if (finding.stage != protocol::Stage::kBackend || !runner_.BuildsAhead(earliest_) ||
      finding.cause.basis != triage::Cause::Basis::kGraph || !finding.cause.is_minimal ||
      (finding.evidence.symptom != oracles::Symptom::kValue &&
       finding.evidence.symptom != oracles::Symptom::kDies))
    return;
  triage::Words lowerings;
  // All are lowered first, so that the C++ compiler is started once.
  for (const triage::Component& component : triage::Components()) {
    if (component.patches.empty()) continue;
    Runner patched(settings_, worker(), component.patches);
    lowerings.merge(LoweringsAmong(patched.Lower(program, "").reached));
  }
  std::string whole;
  for (const triage::Component& component : triage::Components()) {
    if (component.patches.empty() || component.part_of != whole) continue;
    Runner patched(settings_, worker(), component.patches);
    const Trial without = patched.trials().Run(patched.Write(program, earliest_));
    const bool is_at_fault = without.Agrees();
    // A switch that does not fit this torch fails in its own way, and tells nothing.
    if (component.name == triage::kVectorisation &&
        (is_at_fault || without.Shows(finding.evidence)))
      needs_vectors_ = is_at_fault;
    if (!is_at_fault) continue;
    whole = component.name;
    if (!component.groups) continue;
    finding.cause.component = component.name;
    finding.cause.lowerings = WithoutHelpers(lowerings);
    return;
  }
}

}  // namespace branchsmith::fuzz
