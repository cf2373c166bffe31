// Tells by experiment whether a difference is a known bug: it is if that bug's neutraliser removes
// it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/triage/findings/known.h"
#include "harness/triage/trial/trial.h"

namespace branchsmith::triage {

using Bugs = std::vector<const KnownBug*>;

// The expected bugs of this pipeline and stage whose neutralisers fit the worker's torch, or those
// of all its stages for kUnlocated. The user is told of the project's own that do not.
Bugs NeutralisableBugs(const KnownList& known, const protocol::Pipeline& tested, Stage stage,
                       pool::Worker& worker);

protocol::Patches PatchesOf(const Bugs& bugs);

// The trial again, with these patches beside its own.
Trial RunPatched(Trials& trials, const Trial& trial, const protocol::Patches& patches);

struct Neutralised {
  const KnownBug* bug = nullptr;  // null if none of them is the cause
  // With that bug's neutraliser, or else with all of theirs. It may have another difference.
  Trial rest;
};

// `seen` describes the trial's first finding. The bugs whose signature it has are tried first.
Neutralised FindKnownCause(Trials& trials, const Trial& trial, const Finding& seen, Bugs bugs);

// Whether the shipped neutralisers are known to work. On other versions one may fit, and yet fail.
bool AreNeutralisersTestedOn(const std::string& torch);

// What runs the bug's own script.
TrialSettings SettingsForScriptOf(const KnownBug& bug);

// Notes in the finding that it is this bug, if there is one, and that it is none of the others that
// were tried. Only a neutraliser that mends its own script rules a bug out.
void NoteExperiment(Finding& finding, const KnownBug* bug, const Bugs& tried, Trials& trials);

}  // namespace branchsmith::triage
