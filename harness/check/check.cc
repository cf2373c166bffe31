#include "harness/check/check.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <utility>

#include "generators/build/printer.h"
#include "harness/blame/blame.h"
#include "harness/check/identity.h"
#include "harness/check/recognition.h"
#include "harness/clock.h"
#include "harness/error.h"
#include "harness/report/issue.h"
#include "harness/report/text.h"
#include "harness/triage/cause/divergence.h"
#include "harness/triage/cause/reproducer.h"
#include "harness/triage/cause/stages.h"
#include "harness/triage/trial/confirm.h"
#include "harness/triage/trial/notebook.h"

namespace branchsmith::check {
namespace {

using triage::Case;
using triage::Finding;
using triage::Trial;
using triage::Verdict;

constexpr std::size_t kExploredFunctions = 16;
// A variant that differs hides the later ones, so the rest are rerun without it, this many times.
constexpr int kFindingsPerCall = 3;
constexpr int kMostAccepted = 8;

bool IsMarked(const fs::path& script) {
  std::string start(288, ' ');
  std::ifstream(script).read(start.data(), std::ssize(start));
  return start.find(generators::kMarkedHeading) != std::string::npos;
}

std::vector<std::string> BlameArguments(const Script& script, const CheckSettings& settings) {
  if (!script.module.empty() || settings.ranks > 0) return {};
  std::vector<std::string> words = {script.name};
  if (!settings.pipeline.text.empty())
    words.insert(words.end(), {"--backend", settings.pipeline.text});
  if (settings.max_calls > 0) words.push_back(fmt::format("--max-calls={}", settings.max_calls));
  if (!settings.arguments.empty()) words.emplace_back("--");
  words.insert(words.end(), settings.arguments.begin(), settings.arguments.end());
  return words;
}

class Checker {
 public:
  Checker(const Script& script, const CheckSettings& settings, pool::Worker& worker)
      : script_(script), settings_(settings), trials_(worker) {}

  Case Run() && {
    const Trial first = trials_.Run({.run = RunOf(script_, settings_),
                                     .marked = IsMarked(script_.path),
                                     .branches = true,
                                     .counts = settings_.profiles,
                                     .measures = true,
                                     .is_as_shipped = true});
    const Trial confirmed = ConfirmPastAccepted(first);
    std::vector<Finding> findings = std::move(case_.findings);
    case_ = confirmed.Summary();
    case_.path = script_.name;
    case_.graphs = std::max(case_.graphs, first.graphs);
    // The last trial may have had a bug neutralised.
    if (!findings.empty()) std::erase(case_.notes, triage::kNoGraphs);
    case_.is_cut_short = !findings.empty() && !case_.why.empty();
    case_.findings = std::move(findings);
    outcomes_ = first.eager.outcomes;
    if (case_.verdict == Verdict::kAgree && settings_.profiles) Ratchet(first);
    if (confirmed.Agrees() && settings_.explores) Explore(confirmed);
    case_.unreached = explore::OneSided(outcomes_);
    if (case_.verdict == Verdict::kAgree && case_.backend_work.idle_runs > 0) {
      case_.verdict = Verdict::kInconclusive;
      case_.why = "the split leaves nothing for the backend";
    }
    if (!case_.findings.empty()) case_.verdict = Verdict::kDiffer;
    PutWorstFirst(case_.findings);
    return std::move(case_);
  }

 private:
  // Reports the trial's findings if they are confirmed, and returns the last trial that was run.
  Trial ConfirmAndReport(const Trial& trial) {
    auto [confirmed, shown] = Confirm(trials_, trial);
    if (!shown.empty()) Report(std::move(shown), confirmed);
    return std::move(confirmed);
  }

  // A comparison stops at its first finding, and one that is accepted or known must not hide the
  // next.
  Trial ConfirmPastAccepted(const Trial& first) {
    Trial confirmed = ConfirmAndReport(first);
    for (int passed = 0; !confirmed.judgement.findings.empty(); ++passed) {
      const bool fails = std::ranges::any_of(case_.findings, &Finding::fails);
      if (fails && !settings_.goes_past_findings && proven_ == nullptr) break;
      const oracles::Evidence& accepted = confirmed.judgement.findings.front();
      triage::TrialSettings settings = confirmed.settings;
      const int call = triage::CallOf(accepted);
      if (passed == kMostAccepted || std::ranges::count(settings.eager_events, call) > 0) {
        confirmed.judgement.not_compared.push_back(
            fmt::format("what follows {}, where {} shows", confirmed.NameOfEvent(accepted.event),
                        fails ? "a finding" : "an accepted bug"));
        break;
      }
      if (proven_ != nullptr) {
        settings.run.patches = Joined(settings.run.patches, proven_->neutraliser);
        neutralised_.push_back(proven_->name);
      } else if (Finding seen{.evidence = accepted};
                 accepted.symptom == oracles::Symptom::kStrides && !settings.ignores_strides &&
                 settings_.known.Tolerate(seen)) {
        settings.ignores_strides = true;
      } else {
        settings.eager_events.push_back(call);
      }
      confirmed = ConfirmAndReport(trials_.Run(settings));
    }
    return confirmed;
  }

  void Report(std::vector<oracles::Evidence> shown, const Trial& confirmed) {
    pool::Worker& worker = trials_.worker();
    const std::vector<triage::StageRun> stages = Locate(trials_, confirmed);
    const reduce::Vocabulary words = reduce::VocabularyOf(confirmed.eager.source, worker);
    Finding shared{.evidence = shown.front(),
                   .script = script_.name,
                   .source = confirmed.eager.source,
                   .stage = StageOf(stages),
                   .stages = stages,
                   .submodule = FindSubmodule(confirmed, stages, worker),
                   .frames = confirmed.compiled.frames,
                   .rate = confirmed.rate,
                   .is_confirmed = true};
    shared.cause = triage::UnreducedCause({shared.evidence, shared.stage, shared.frames, words});
    const Experiment experiment =
        settings_.is_corpus ? Experiment()
                            : RecogniseByExperiment(shared, confirmed, settings_.known, trials_);
    proven_ = experiment.bug;
    if (!settings_.is_corpus && !shown.front().Concerns(oracles::Concern::kGuards))
      shared.divergence = Trace(confirmed, stages);
    for (oracles::Evidence& evidence : shown) {
      const bool is_first = &evidence == &shown.front();
      Finding finding = shared;
      finding.evidence = std::move(evidence);
      finding.cause =
          triage::UnreducedCause({finding.evidence, finding.stage, finding.frames, words});
      NoteExperiment(finding, proven_, experiment.tried, trials_);
      Identify(finding, confirmed);
      if (!settings_.is_corpus) LookUp(finding, words, confirmed);
      // Each call of a function may show the accepted bug again.
      const auto is_it = [&](const Finding& other) {
        return other.id == finding.id && other.known.name == finding.known.name;
      };
      if ((!finding.fails || settings_.goes_past_findings) &&
          std::ranges::any_of(case_.findings, is_it))
        continue;
      if (settings_.blames && is_first)
        blame::Explain(finding, confirmed, FolderOf(finding, settings_.out), trials_);
      WriteFolder(finding, confirmed);
      case_.findings.push_back(std::move(finding));
    }
  }

  // The node is part of a finding's id, so an accepted id must not be missed for lack of time.
  protocol::Divergence Trace(const Trial& trial, const std::vector<triage::StageRun>& stages) {
    return FindDivergence(
        trial.settings.run, trial.judgement.findings.front(), EarliestOf(stages), trials_.worker(),
        settings_.known.accepted().empty() ? triage::kNarrowingSeconds : settings_.timeout);
  }

  void Identify(Finding& finding, const Trial& confirmed) {
    const std::vector<std::string>& accepted = settings_.known.accepted();
    finding.id = IdOfDifference(finding, script_);
    Finding untraced = finding;
    untraced.divergence = {};
    if (const std::string id = IdOfDifference(untraced, script_);
        std::ranges::count(accepted, id) > 0)
      finding.id = id;
    if (const std::string id = AcceptedIdOfPlace(finding, script_, accepted); !id.empty())
      finding.Remark(
          fmt::format("{} accepts any such difference here, and {} would accept only this", id,
                      std::exchange(finding.id, id)));
    NoteConfirmation(finding, confirmed);
    if (!neutralised_.empty())
      finding.Remark("it shows once " + report::Listed(neutralised_) + " is neutralised");
    if (const std::string cell = triage::CellOf(finding.evidence.site, finding.source);
        !cell.empty())
      finding.Remark("it is in " + cell + "; lines are counted as in program.py");
    for (const auto* bug :
         settings_.known.Candidates(finding, trials_.worker().facts().at("torch"))) {
      if (std::ranges::count(finding.ruled_out, bug->name) == 0)
        finding.could_be.push_back(bug->name);
    }
  }

  void LookUp(Finding& finding, const reduce::Vocabulary& words, const Trial& trial) {
    const triage::KnownList& known = settings_.known;
    if (const triage::KnownBug* bug = RecogniseBySignature(finding, words, trial, known, trials_))
      finding.known = bug->AsRecognitionOf(finding);
    if (known.Accept(finding)) {
      finding.fails = false;
      finding.Remark("the project's known list accepts it");
    } else if (known.Tolerate(finding)) {
      finding.Remark("--fail-on leaves its severity out");
    }
  }

  void WriteFolder(Finding& finding, const Trial& trial) {
    const fs::path folder = FolderOf(finding, settings_.out);
    const std::string repro = MakeReproducer(finding, trial, trials_, /*verify=*/true);
    try {
      if (!repro.empty()) {
        WriteFile(folder / "repro.py", repro);
        finding.repro = folder / "repro.py";
      }
      if (!finding.source.empty()) WriteFile(folder / "program.py", finding.source);
      WriteFile(folder / "issue.md", report::IssueText(finding, trials_.worker().facts()));
    } catch (const WriteError& error) {
      // The finding holds without its files, and decides the exit status.
      finding.Remark(error.what());
    }
  }

  void Ratchet(const Trial& trial) {
    // A comparison that stopped at an accepted or documented difference saw only part of the
    // script.
    const protocol::CaptureRequest whole{.run = trial.settings.run, .counts = true};
    const protocol::CaptureReply compiled =
        trial.Agrees() ? static_cast<const protocol::CaptureReply&>(trial.compiled)
                       : trials_.worker().Run(whole);
    if (!compiled.IsDone() || !compiled.raised.type.empty()) {
      case_.not_compared.emplace_back(
          "with the baseline, since the compiled script does not run to its end");
      return;
    }
    case_.functions = Profiles(compiled.frames, trial.eager.functions, compiled.functions);
    if (!script_.baseline) return;
    oracles::Movement movement =
        CompareProfiles(*script_.baseline, case_.functions, compiled.frames,
                        script_.must_keep_functions && settings_.max_calls == 0);
    case_.notes.insert(case_.notes.end(), movement.notes.begin(), movement.notes.end());
    for (oracles::Evidence& evidence : movement.worse) {
      Finding& finding = case_.findings.emplace_back(Finding{.evidence = std::move(evidence),
                                                             .script = script_.name,
                                                             .stage = protocol::Stage::kCapture});
      finding.id = IdOfRegression(finding, script_);
      finding.is_ratchet = true;
      settings_.known.Tolerate(finding);
    }
  }

  void Explore(const Trial& confirmed) {
    const std::vector<int>& calls = confirmed.eager.first_calls;
    if (confirmed.eager.processes > 0)
      return NoteUnexplored("its calls", "it has several processes, which must stay in step");
    for (std::size_t i = 0; i < calls.size() && i < kExploredFunctions; ++i) {
      triage::TrialSettings request = confirmed.settings;
      request.run.explore_at = calls[i];
      request.marked = request.counts = false;
      protocol::SearchRequest search{request.run, outcomes_};
      search.run.rules.clear();
      const protocol::SearchReply found = trials_.worker().Run(search);
      if (!found.IsDone())
        NoteUnexplored(confirmed.NameOfEvent(calls[i]),
                       "the search for inputs " + NameOf(found.status));
      request.run.variants = found.variants;
      CompareVariants(std::move(request));
    }
    if (calls.size() > kExploredFunctions) {
      case_.not_compared.push_back(
          fmt::format("other inputs for all but the first {} functions", kExploredFunctions));
    }
  }

  void CompareVariants(triage::TrialSettings request) {
    for (int round = 0; round < kFindingsPerCall && !request.run.variants.empty(); ++round) {
      const Trial trial = trials_.Run(request);
      const Trial confirmed = ConfirmAndReport(trial);
      const Case summary = confirmed.Summary();
      for (const oracles::Explanation& explained : summary.explained) {
        if (explained.event > request.run.explore_at) Tally(case_.explained, explained);
      }
      const int last = summary.verdict == Verdict::kDiffer
                           ? confirmed.judgement.findings.front().event
                           : request.run.explore_at + trial.eager.calls;
      if (round == 0) {
        case_.explored_calls += static_cast<int>(request.run.variants.size());
        for (const oracles::Frame& frame : trial.compiled.frames) {
          if (frame.event > request.run.explore_at) case_.graphs += frame.graphs;
        }
      }
      if (summary.verdict != Verdict::kAgree && summary.verdict != Verdict::kDiffer) {
        return NoteUnexplored(trial.NameOfEvent(request.run.explore_at), summary.why);
      }
      outcomes_.insert(outcomes_.end(), trial.eager.outcomes.begin(), trial.eager.outcomes.end());
      const int variant = last - request.run.explore_at - 1;
      if (summary.verdict == Verdict::kAgree || variant < 0 ||
          variant >= std::ssize(request.run.variants))
        return;
      request.run.variants.erase(request.run.variants.begin() + variant);
    }
  }

  void NoteUnexplored(const std::string& call, const std::string& why) {
    case_.not_compared.push_back(fmt::format("other inputs for {}: {}", call, why));
  }

  const Script& script_;
  const CheckSettings& settings_;
  triage::Trials trials_;
  Case case_;
  const triage::KnownBug* proven_ = nullptr;  // the latest finding, by experiment
  std::vector<std::string> neutralised_;
  std::vector<explore::Outcome> outcomes_;
};

}  // namespace

protocol::ScriptRun RunOf(const Script& script, const CheckSettings& settings) {
  return {.script = script.path,
          .module = script.module,
          .arguments = settings.arguments,
          .pipeline = settings.pipeline,
          .timeout = settings.timeout,
          .max_calls = settings.max_calls,
          .ranks = settings.ranks};
}

Case Check(const Script& script, const CheckSettings& settings, pool::Worker& worker) {
  const Stopwatch stopwatch;
  Case checked = Checker(script, settings, worker).Run();
  checked.blame_arguments = BlameArguments(script, settings);
  checked.seconds = stopwatch.Seconds();
  return checked;
}

}  // namespace branchsmith::check
