// Whether a difference shows again in fresh processes, and how often.
#pragma once

#include <cstdint>

#include "harness/triage/trial/trial.h"

namespace branchsmith::triage {

// Whether the trial's first finding is this one down to its values.
bool RepeatsExactly(const Trial& trial, const oracles::Evidence& evidence);

// Whether two eager runs have been seen to differ by the end of that event.
bool VariesEagerly(const Trial& trial, int event);

struct Repetition {
  enum class Outcome : std::uint8_t { kShows, kHarmless, kGone };

  Outcome outcome = Outcome::kGone;
  // One that shows it, with its rate if some runs do not. Otherwise the last that was run.
  Trial trial;
};

// Runs the trial again for its first finding: a few times if it shows, and many times if not.
Repetition Repeat(Trials& trials, const Trial& seen);

// For a backend that leaves something to chance, so that one run says little about the next.
Trial SampleUntilItDiffers(Trials& trials, Trial agreeing);

// For a finding that has been confirmed, and has since failed to show in one run.
Rate MeasureRate(Trials& trials, const Trial& confirmed);

}  // namespace branchsmith::triage
