#include "harness/triage/cause/neutralising.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>
#include <tuple>
#include <utility>

#include "harness/limits.h"

namespace branchsmith::triage {
namespace {

// A neutraliser that leaves code to eager cures every bug in that code.
bool CapturesAsMuch(const Trial& patched, const Trial& trial, int event) {
  // By place, since a guard that is mended makes Dynamo meet the same break again.
  const auto lost = [&](const Trial& of) {
    std::set<std::tuple<std::string, int, std::string>> places;
    for (const oracles::Frame& frame : of.compiled.frames) {
      if (frame.event <= event && frame.Interrupted())
        places.emplace(frame.name, frame.stack.empty() ? 0 : frame.stack.back().line, frame.reason);
    }
    return places.size();
  };
  return lost(patched) <= lost(trial);
}

bool HasError(const Trial& trial) {
  return !trial.judgement.findings.empty() && trial.judgement.findings.front().IsError();
}

bool ShowsAnother(const Trial& patched, const oracles::Evidence& evidence) {
  if (patched.judgement.findings.empty()) return false;
  const oracles::Evidence& found = patched.judgement.findings.front();
  // An error that only the patch has brought says nothing about a value.
  return found.event == evidence.event && (evidence.IsError() || !found.IsError()) &&
         (SymptomOf(found) != SymptomOf(evidence) || found.path != evidence.path);
}

Bugs FormsOf(const KnownBug& bug) {
  Bugs forms = bug.twins;
  forms.push_back(&bug);
  return forms;
}

// Has all the side effects of these patches, which could remove a difference too: the caches start
// empty, and an edited function is made anew from its file, whatever has been done to it since.
protocol::Patches PlaceboFor(const protocol::Patches& patches) {
  protocol::Patches placebo = {{.setting = "math:pi", .value = "pi"}};
  for (const protocol::Patch& patch : patches) {
    if (!patch.function.empty())
      placebo.push_back({.function = patch.function, .replacement = "pass"});
  }
  return placebo;
}

// On a torch that it was not written for, a neutraliser may fit and leave its own bug in place.
bool MayMendScriptOf(const KnownBug& form, const KnownBug& cause, Trials& trials) {
  return form.is_own || form.script.empty() ||
         AreNeutralisersTestedOn(trials.worker().facts().at("torch")) ||
         RunPatched(trials, {.settings = SettingsForScriptOf(form)}, cause.neutraliser)
             .judgement.findings.empty();
}

}  // namespace

Bugs NeutralisableBugs(const KnownList& known, const protocol::Pipeline& tested, Stage stage,
                       pool::Worker& worker) {
  Bugs shipped;
  Bugs own;
  protocol::FitPatchesRequest request;
  const Stage last = tested.target.name.empty() ? Stage::kBackend : tested.target.stage;
  for (const KnownBug& bug : known.bugs()) {
    const auto can_show = [&](const KnownBug* form) {
      return (stage == Stage::kUnlocated ? form->stage <= last : form->stage == stage) &&
             form->IsFoundWith(tested) && known.IsExpected(*form, worker.facts().at("torch"));
    };
    if (bug.neutraliser.empty() || std::ranges::none_of(FormsOf(bug), can_show)) continue;
    (bug.is_own ? own : shipped).push_back(&bug);
    if (!bug.is_own) request.neutralisers.push_back(bug.neutraliser);
  }
  Bugs fitting;
  const auto misfits = shipped.empty() ? std::vector<std::string>() : worker.Run(request).misfits;
  for (std::size_t i = 0; i < misfits.size(); ++i) {
    if (misfits[i].empty()) fitting.push_back(shipped.at(i));
  }
  // In a child, since the server must not import the user's modules.
  for (const KnownBug* bug : own) {
    const protocol::ScriptReply reply = worker.Run(protocol::RunPlainRequest{
        {.script = "/dev/null", .patches = Joined(bug->neutraliser, PatchesOf(fitting))}});
    if (reply.IsDone()) {
      fitting.insert(fitting.begin(), bug);
    } else {
      worker.Notice(fmt::format("the neutraliser of {} does not fit: {}", bug->name, reply.how));
    }
  }
  return fitting;
}

protocol::Patches PatchesOf(const Bugs& bugs) {
  protocol::Patches patches;
  for (const KnownBug* bug : bugs) patches = Joined(std::move(patches), bug->neutraliser);
  return patches;
}

Trial RunPatched(Trials& trials, const Trial& trial, const protocol::Patches& patches) {
  TrialSettings settings = trial.settings;
  settings.run.patches = Joined(settings.run.patches, patches);
  settings.measures = false;
  return trials.Run(settings);
}

Neutralised FindKnownCause(Trials& trials, const Trial& trial, const Finding& seen, Bugs bugs) {
  std::erase_if(bugs, [&](const KnownBug* bug) {
    return !bug->MayStartAt(seen.stage) ||
           std::ranges::count(trial.settings.run.patches, bug->neutraliser.front()) > 0;
  });
  // What comes and goes by itself would seem to be cured by anything.
  if (bugs.empty() || trial.rate.IsIntermittent()) return {.rest = trial};
  const oracles::Evidence& evidence = trial.judgement.findings.front();
  const auto is_gone = [&](const Trial& patched) {
    return patched.Passes(evidence.event) || ShowsAnother(patched, evidence);
  };
  // A crash has more ways in than its signature lists, so its error is enough.
  const auto is_nominated = [&](const KnownBug* bug) {
    return std::ranges::any_of(FormsOf(*bug), [&](auto* form) {
      return form->Describes(seen) || form->HasErrorOf(evidence);
    });
  };
  Trial with_all = RunPatched(trials, trial, PatchesOf(bugs));
  if (!is_gone(with_all)) {
    // One neutraliser that fails on this torch must not keep the likely ones from being tried.
    const bool is_broken = HasError(with_all) && !evidence.IsError();
    if (is_broken && std::erase_if(bugs, std::not_fn(is_nominated)) > 0)
      return FindKnownCause(trials, trial, seen, std::move(bugs));
    return {.rest = std::move(with_all)};
  }

  const bool do_all_cure = with_all.Passes(evidence.event);
  const auto nominated = std::ranges::stable_partition(bugs, is_nominated).begin() - bugs.begin();
  // The shortest beginning of the list that removes it ends with the cause, or with one of two.
  std::ptrdiff_t too_few = 0;
  for (std::ptrdiff_t enough = std::ssize(bugs); enough - too_few > 1;) {
    const auto count = too_few < nominated ? too_few + 1 : (too_few + enough) / 2;
    Trial patched = RunPatched(trials, trial, PatchesOf({bugs.begin(), bugs.begin() + count}));
    const bool removes = is_gone(patched);
    (removes ? enough : too_few) = count;
    if (removes) with_all = std::move(patched);
  }
  const KnownBug* const bug = bugs[too_few];
  // Behind a crash there may be a wrong result, which another of the neutralisers removes.
  const bool is_cured =
      with_all.Passes(evidence.event) || (do_all_cure && evidence.IsError() && !HasError(with_all));
  const bool is_cause =
      too_few < nominated || (is_cured && CapturesAsMuch(with_all, trial, evidence.event));
  if (!RunPatched(trials, trial, PlaceboFor(bug->neutraliser)).Shows(evidence))
    return {.rest = trial};
  if (!is_cause) {
    // It only hides the difference, and the cause may still be further down the list.
    std::erase(bugs, bug);
    return FindKnownCause(trials, trial, seen, std::move(bugs));
  }
  return {bug, too_few == 0 ? std::move(with_all) : RunPatched(trials, trial, bug->neutraliser)};
}

bool AreNeutralisersTestedOn(const std::string& torch) {
  return torch.starts_with("2.14.") || torch.starts_with("2.16.");
}

TrialSettings SettingsForScriptOf(const KnownBug& bug) {
  return {.run = {.script = bug.script,
                  .pipeline = bug.NeedsBackendFlag() ? protocol::Pipeline::Parse(bug.backend)
                                                     : protocol::Pipeline(),
                  .timeout = kScriptTimeout}};
}

void NoteExperiment(Finding& finding, const KnownBug* bug, const Bugs& tried, Trials& trials) {
  if (bug != nullptr) finding.known = {bug->name, bug->title, bug->link, /*is_certain=*/true};
  finding.ruled_out.clear();
  for (const KnownBug* each : finding.rate.IsIntermittent() ? Bugs() : tried) {
    for (const KnownBug* form : each == bug ? Bugs() : FormsOf(*each)) {
      if (form->Describes(finding) && MayMendScriptOf(*form, *each, trials))
        finding.ruled_out.push_back(form->name);
    }
  }
}

}  // namespace branchsmith::triage
