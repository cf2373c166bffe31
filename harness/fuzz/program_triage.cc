#include "harness/fuzz/program_triage.h"

#include <algorithm>
#include <utility>

#include "generators/mutate/without.h"
#include "harness/clock.h"
#include "harness/fuzz/dense_cause.h"
#include "harness/fuzz/presentation.h"
#include "harness/reduce/dense.h"
#include "harness/reduce/passes.h"
#include "harness/reduce/program.h"
#include "harness/report/issue.h"
#include "harness/strings.h"
#include "harness/triage/cause/divergence.h"
#include "harness/triage/cause/named_backend.h"
#include "harness/triage/cause/reproducer.h"
#include "harness/triage/cause/stages.h"
#include "harness/triage/findings/known.h"
#include "harness/triage/trial/confirm.h"
#include "oracles/breaks/breaks.h"

namespace branchsmith::fuzz {
namespace {

using generators::Program;
using reduce::Answer;
using triage::Cause;
using triage::Finding;
using triage::Trial;

// For the IR passes and again for the syntax passes. A half-reduced program is still worth having.
constexpr double kReductionSeconds = 90;
// Where each attempt needs the C++ compiler or another project's, that much time would go a short
// way, at the cost of many programs.
constexpr double kCompilingReductionSeconds = 25;
constexpr double kExposureSeconds = 10;
// A reduced dense program is a few lines, so its node is worth little more than one build.
constexpr double kBuildingNarrowingSeconds = 2;

// Two runs that were captured differently: the only difference that belongs to no single call.
bool IsUnsteadyCapture(const oracles::Evidence& evidence) { return evidence.event < 0; }

// It takes a pair of fresh runs to confirm.
triage::Confirmation ConfirmUnsteadyCapture(triage::Trials& trials,
                                            triage::TrialSettings settings) {
  settings.run.fresh = true;
  triage::Confirmation confirmation{trials.Run(settings)};
  if (const auto unsteady = CapturesUnsteadily(trials, confirmation.trial)) {
    confirmation.shown = confirmation.trial.judgement.findings = {*unsteady};
  }
  return confirmation;
}

}  // namespace

std::optional<oracles::Evidence> CapturesUnsteadily(triage::Trials& trials, const Trial& first) {
  const Trial second = trials.Run(first.settings);
  if (!first.compiled.IsDone() || !second.compiled.IsDone()) return std::nullopt;
  return oracles::FindUnsteadyCapture(first.compiled.frames, second.compiled.frames);
}

Fate FateOf(const store::Entry& entry, const FuzzSettings& settings, pool::Worker& worker) {
  const oracles::Evidence& evidence = entry.finding.evidence;
  Runner runner(settings, worker);
  triage::TrialSettings request =
      runner.Write(entry.finding.source, protocol::Pipeline::Parse(evidence.site.backend));
  if (IsUnsteadyCapture(evidence)) {
    request.run.pipeline = settings.pipeline;
    return ConfirmUnsteadyCapture(runner.trials(), request).trial.Agrees() ? Fate::kFixed
                                                                           : Fate::kSame;
  }
  for (const bool fresh : {false, true}) {
    request.run.fresh = fresh;
    const Trial trial = runner.trials().Run(request);
    if (trial.Agrees() || trial.Summary().IsDeclined()) continue;
    const std::vector<oracles::Evidence>& found = trial.judgement.findings;
    return found.empty() || found.front().compiled == evidence.compiled ? Fate::kSame
                                                                        : Fate::kChanged;
  }
  return Fate::kFixed;
}

ProgramTriage::ProgramTriage(const FuzzSettings& settings, Experiments& experiments,
                             pool::Worker& worker, const Suspect& suspect)
    : settings_(settings),
      experiments_(experiments),
      runner_(settings, worker, suspect.trial.settings.run.patches),
      suspect_(suspect),
      earliest_(suspect.stages.empty()
                    ? settings.pipeline
                    : protocol::Pipeline::Parse(EarliestOf(suspect.stages).backend)),
      steps_{
          {settings.SourceOf(suspect.program), suspect.evidence(), suspect.trial.compiled.frames}},
      programs_{suspect.program} {}

bool ProgramTriage::IsExplainedBy(const Cause& cause, bool must_rerun) {
  const bool needs_nothing = cause.needs.empty() && cause.stage != protocol::Stage::kCapture;
  if (needs_nothing || (cause.basis == Cause::Basis::kSymptom && !must_rerun)) return true;
  const Program rest = Without(suspect_.program, cause.needs);
  if (rest == suspect_.program) return false;
  const triage::Verdict verdict =
      runner_.Run(settings_.SourceOf(rest), earliest_).Summary().verdict;
  return verdict == triage::Verdict::kAgree || verdict == triage::Verdict::kNotCompiled;
}

bool ProgramTriage::IsSameFailure(const oracles::Evidence& evidence) const {
  // A wrong value must not be traded for other strides, which many operators have.
  if (IsDense() && evidence.symptom != suspect_.evidence().symptom) return false;
  // Nor a wrong result for a wrong argument, which a broader fault may give in most programs.
  if (IsDense() && suspect_.evidence().Concerns(oracles::Concern::kResults) &&
      !evidence.Concerns(oracles::Concern::kResults))
    return false;
  // One wrong operator shows as another value, shape or dtype, in a result or in an argument.
  return triage::SymptomOf(evidence) == suspect_.cause.symptom ||
         (suspect_.cause.stage != protocol::Stage::kCapture && evidence.IsAboutValues() &&
          suspect_.evidence().IsAboutValues());
}

bool ProgramTriage::CanReduce() const {
  return settings_.triages && suspect_.trial.compiled.status != protocol::Status::kHung &&
         !IsUnsteadyCapture(suspect_.evidence());
}

Finding ProgramTriage::Reduce() {
  if (CanReduce()) ReduceProgram();
  if (IsDense()) return smallest_ = Describe(steps_.back(), is_complete_);
  // The `breaks` oracle reads marks in comments, which the syntax passes would remove.
  // A backend that is too slow for the first passes is too slow for these.
  if (CanReduce() && !suspect_.evidence().Concerns(oracles::Concern::kBreaks) &&
      (is_complete_ || !earliest_.MayFallBack()))
    ReduceSyntax({.is_same_failure = [&](const auto& seen) { return IsSameFailure(seen); }});
  return smallest_ = Describe(steps_.back(), is_complete_);
}

double ProgramTriage::ReductionSeconds() const {
  const bool is_costly = earliest_.target.builds_kernels || earliest_.MayFallBack();
  return is_costly ? kCompilingReductionSeconds : kReductionSeconds;
}

Answer ProgramTriage::Try(const Program& program) {
  const triage::TrialSettings request = runner_.Write(program, earliest_);
  if (!runner_.trials().Record(request).raised.type.empty()) return Answer::kRefused;
  const Trial trial = runner_.trials().Run(request);
  const std::vector<oracles::Evidence>& found = trial.judgement.findings;
  if (found.empty() || !IsSameFailure(found.front())) return Answer::kLost;
  steps_.push_back({settings_.SourceOf(program), found.front(), trial.compiled.frames});
  programs_.push_back(program);
  return Answer::kKept;
}

void ProgramTriage::ReduceProgram() {
  if (IsDense()) return ReduceTogether({this});
  const Stopwatch stopwatch;
  reduce::ReduceProgram(suspect_.program, [&](const Program& program) {
    if (stopwatch.Seconds() > ReductionSeconds()) return Answer::kOutOfTime;
    if (runner_.BuildsAhead(earliest_) && runner_.Lower(program, "").raised.type.empty())
      runner_.BuildKernels();
    return Try(program);
  });
  is_complete_ = stopwatch.Seconds() <= ReductionSeconds();
}

// The search is run again from its start, with the answers so far, up to its first open question.
std::optional<Program> ProgramTriage::NextDenseAttempt() const {
  std::optional<Program> next;
  auto answer = answers_.begin();
  reduce::ReduceDense(suspect_.program, FailureOf(suspect_.program, suspect_.evidence()),
                      [&](const Program& program) {
                        if (answer != answers_.end()) return *answer++;
                        if (!next) next = program;
                        return Answer::kOutOfTime;
                      });
  return next;
}

bool ProgramTriage::ReduceUntilBuild() {
  while (CanReduce() && reducing_seconds_ < ReductionSeconds()) {
    const std::optional<Program> next = NextDenseAttempt();
    is_complete_ = !next;
    if (!next) break;
    const Stopwatch stopwatch;
    // Lowering again costs little, and makes up for a child that has crashed since.
    const bool waits = runner_.BuildsAhead(earliest_) && runner_.Lower(*next, "").awaits_build;
    if (!waits) answers_.push_back(Try(*next));
    reducing_seconds_ += stopwatch.Seconds();
    if (waits) return true;
  }
  return false;
}

void ProgramTriage::ReduceTogether(const std::vector<ProgramTriage*>& group) {
  for (std::vector<ProgramTriage*> waiting = group; !waiting.empty();) {
    std::erase_if(waiting, [](ProgramTriage* each) { return !each->ReduceUntilBuild(); });
    const Stopwatch building;
    if (!waiting.empty()) waiting.front()->runner_.BuildKernels();
    for (ProgramTriage* const each : waiting)
      each->reducing_seconds_ += building.Seconds() / static_cast<double>(waiting.size());
  }
}

void ProgramTriage::ReduceSyntax(triage::ReductionGoal goal) {
  const std::string source = steps_.back().source;
  goal.settings = runner_.Write(source, earliest_);
  goal.seconds = std::max(goal.seconds, ReductionSeconds());
  const triage::Reduction reduction = triage::Reduce(source, goal, runner_.trials());
  steps_.insert(steps_.end(), reduction.steps.begin(), reduction.steps.end());
  is_complete_ = reduction.is_complete;
}

bool ProgramTriage::ReduceFurther() {
  if (!CanReduce() || IsDense() || smallest_.evidence.Concerns(oracles::Concern::kBreaks))
    return false;
  const bool went_too_far = confirmed_step_ + 1 < std::ssize(steps_);
  steps_.resize(confirmed_step_ + 1);
  ReduceSyntax({.is_same_failure = [&](const auto& seen) { return IsSameFailure(seen); },
                .seconds = 2 * ReductionSeconds(),
                .confirms_steps = went_too_far});
  smallest_ = Describe(steps_.back(), is_complete_);
  return is_complete_;
}

bool ProgramTriage::ExposeValue() {
  if (!CanReduce() || IsDense() || suspect_.cause.stage != protocol::Stage::kCapture ||
      !triage::MayFollowFromValue(shown_))
    return false;
  steps_.resize(confirmed_step_ + 1);
  pool::Worker& worker = runner_.trials().worker();
  const auto syntax = reduce::Parse(steps_.back().source, worker);
  if (!syntax) return false;
  const Stopwatch stopwatch;
  for (const std::string& source : reduce::EarlyReturns(*syntax)) {
    if (stopwatch.Seconds() > kExposureSeconds) break;
    triage::TrialSettings request = runner_.Write(source, earliest_);
    request.run.timeout = std::min(request.run.timeout, kExposureSeconds);
    if (!runner_.trials().Record(request).raised.type.empty()) continue;
    const Trial trial = runner_.trials().Run(request);
    const std::vector<oracles::Evidence>& found = trial.judgement.findings;
    if (found.empty() || !triage::IsWrongValue(found.front())) continue;
    steps_.push_back({source, found.front(), trial.compiled.frames});
    ReduceSyntax({.is_same_failure = triage::HasSymptomOf(found.front())});
    smallest_ = Describe(steps_.back(), is_complete_);
    return reduce::VocabularyOf(steps_.back().source, worker).All().size() <
           VocabularyOf(*syntax).All().size();
  }
  return false;
}

Finding ProgramTriage::Describe(const Step& step, bool is_minimal) {
  Finding finding{
      .evidence = step.evidence, .stage = suspect_.cause.stage, .cause = suspect_.cause};
  if (steps_.size() == 1 && !is_minimal) return finding;
  pool::Worker& worker = runner_.trials().worker();
  if (const Program* const dense = DenseProgramOf(step)) {
    const Program& program = *dense;
    finding.cause =
        DenseCause(program, {step.evidence, finding.stage, step.frames, WordsOf(program, worker)});
    finding.cause.is_minimal = is_minimal;
    if (program.subject.empty() && earliest_.MayFallBack()) BlameOneOperator(finding, step);
    return finding;
  }
  const triage::TrialSettings request = runner_.Write(step.source, earliest_);
  // A capture bug's cause does not depend on the diverging node, so those runs are saved.
  if (finding.stage != protocol::Stage::kCapture)
    finding.divergence =
        FindDivergence(request.run, step.evidence, EarliestOf(suspect_.stages), worker);
  finding.cause = triage::ReducedCause(
      {step.evidence, finding.stage, step.frames, reduce::VocabularyOf(step.source, worker)},
      finding.divergence);
  finding.cause.is_minimal = is_minimal;
  // Reduction leaves `clone` both where it is at fault and where any operator will do.
  if (finding.cause.needs == triage::Words{"clone"} &&
      runner_.Run(ReplaceAll(step.source, ".clone()", ".mul(3)"), earliest_).Shows(step.evidence))
    finding.cause.needs.clear();
  return finding;
}

// Where a backend leaves a graph of one node to eager, reduction has to keep a bystander.
void ProgramTriage::BlameOneOperator(Finding& finding, const Step& step) {
  if (finding.cause.basis != Cause::Basis::kGraph || finding.evidence.IsError() ||
      suspect_.stages.empty())
    return;
  finding.divergence = FindDivergence(runner_.Write(step.source, earliest_).run, step.evidence,
                                      EarliestOf(suspect_.stages), worker());
  if (!finding.divergence.IsExact()) return;
  const std::string blamed = reduce::OperatorNamed(finding.divergence.target);
  std::erase_if(finding.cause.needs, [](const std::string& word) { return word != "dynamic"; });
  finding.cause.needs.insert(blamed);
  finding.cause.mentions.insert(blamed);
}

const Program* ProgramTriage::DenseProgramOf(const Step& step) const {
  return IsDense() ? &programs_.at(&step - steps_.data()) : nullptr;
}

std::optional<Finding> ProgramTriage::Confirm() {
  runner_.UsePatches({});
  const int last = static_cast<int>(steps_.size()) - 1;
  const int step = triage::LastThatHolds(last + 1, [&](int each) { return ConfirmStep(each); });
  if (step < 0) return std::nullopt;
  confirmed_step_ = step;
  Finding finding = step == last ? smallest_ : Describe(steps_[step], /*is_minimal=*/false);
  finding.evidence = shown_;
  finding.rate = trial_.rate;
  Examine(finding, steps_[step]);
  finding.source = trial_.eager.source;
  finding.script = fs::path(trial_.settings.run.script).filename();
  finding.stages = stages_;
  if (!stages_.empty()) finding.stage = finding.cause.stage = StageOf(stages_);
  finding.frames = trial_.compiled.frames;
  finding.is_confirmed = settings_.triages;
  NoteConfirmation(finding, trial_);
  finding.is_upstream = IsUpstream(stages_);
  // Name a backend of torch's, since whoever fixes an upstream bug does not have the user's.
  if (finding.is_upstream) finding.evidence.site.backend = EarliestOf(stages_).backend;
  finding.id = finding.cause.Id(finding.evidence.site.backend);
  finding.title =
      finding.known.is_certain ? finding.known.title : finding.cause.Title(finding.evidence);
  return finding;
}

bool ProgramTriage::ConfirmStep(int step) {
  triage::Trials& trials = runner_.trials();
  // An upstream bug is shown without the backend, so its values must not come from there.
  const bool is_upstream = IsUpstream(suspect_.stages);
  if (step == 0 && !is_upstream && suspect_.trial.settings.run.patches.empty()) {
    trial_ = suspect_.trial;
    trial_.settings.run.script = runner_.Write(steps_[0].source, settings_.pipeline).run.script;
    stages_ = suspect_.stages;
  } else {
    const std::string source = step == 0
                                   ? steps_[0].source
                                   : PrintingItsResult(steps_[step].source, steps_[step].evidence);
    trial_ = trials.Run(runner_.Write(source, is_upstream ? earliest_ : settings_.pipeline,
                                      step == 0 ? "program.py" : "reduced.py"));
    if (trial_.judgement.findings.empty()) return false;
    stages_ = Locate(trials, trial_);
    // Reducing may have led to another stage's bug.
    if (step > 0 && StageOf(stages_) != suspect_.cause.stage) return false;
  }
  const oracles::Evidence first = trial_.judgement.findings.front();
  triage::Confirmation confirmation{trial_, {first}};
  if (settings_.triages) {
    confirmation = IsUnsteadyCapture(first) ? ConfirmUnsteadyCapture(trials, trial_.settings)
                                            : triage::Confirm(trials, trial_);
  }
  trial_ = std::move(confirmation.trial);
  if (confirmation.shown.empty()) return false;
  shown_ = confirmation.shown.front();
  // The stages were those of an earlier difference, which turned out to be documented.
  if (!trial_.Shows(first)) stages_ = Locate(trials, trial_);
  // The later stages are those of the program as it was generated.
  for (const triage::StageRun& stage_run :
       is_upstream ? suspect_.stages : std::vector<triage::StageRun>()) {
    if (std::ranges::count(stages_, stage_run.stage, &triage::StageRun::stage) == 0)
      stages_.push_back(stage_run);
  }
  return true;
}

std::map<std::string, std::string> ProgramTriage::Document(Finding& finding) {
  pool::Worker& worker = runner_.trials().worker();
  const std::string& backend = finding.evidence.site.backend;
  Trial trial = trial_;
  const protocol::Pipeline shown_with = protocol::Pipeline::Parse(backend);
  runner_.Write(finding.source, shown_with, finding.script);
  if (finding.is_upstream) {
    trial.settings.run.pipeline = shown_with;
    finding.Remark("upstream: it also shows without " + settings_.pipeline.text);
  }
  // Other findings needed their node for their cause, and have it already.
  if (settings_.triages && (finding.stage == protocol::Stage::kCapture || IsDense()) &&
      suspect_.program.subject.empty() && !finding.divergence.IsExact() &&
      !finding.known.is_certain &&
      !(IsDense() && finding.cause.is_minimal && earliest_.target.builds_kernels) &&
      !finding.evidence.Concerns(oracles::Concern::kGuards))
    finding.divergence = FindDivergence(
        trial.settings.run, trial.judgement.findings.front(), EarliestOf(stages_), worker,
        earliest_.target.builds_kernels ? kBuildingNarrowingSeconds : triage::kNarrowingSeconds);
  if (settings_.triages) finding.submodule = FindSubmodule(trial, stages_, worker);
  finding.needs_vectors = needs_vectors_;
  const std::string repro = MakeReproducer(finding, trial, runner_.trials(), settings_.triages);
  finding.repro = repro.empty() ? "" : "repro.py";
  finding.source =
      triage::NamingItsBackend(finding.source, backend.empty() ? settings_.pipeline.text : backend);

  pool::Facts versions = worker.facts();
  versions["device"] = settings_.policy.device;
  std::map<std::string, std::string> files = {{"program.py", steps_[0].source},
                                              {"issue.md", report::IssueText(finding, versions)}};
  if (finding.script != "program.py") files[finding.script] = finding.source;
  if (!repro.empty()) files["repro.py"] = repro;
  if (finding.cause.is_minimal) files["known.toml"] = KnownEntryFor(finding);
  return files;
}

}  // namespace branchsmith::fuzz
