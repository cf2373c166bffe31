// One job of the search that libFuzzer drives; harness/engine/protocol.h says how.
#pragma once

#include <functional>

#include "generators/build/probe.h"
#include "harness/fuzz/campaign.h"
#include "harness/fuzz/corpus.h"

namespace branchsmith::fuzz {

// False for a build without libFuzzer.
bool CanGuide();

// `goes_on` is asked before each program.
void SearchGuided(Campaign& campaign, SearchCorpus& corpus, const generators::Policy& policy,
                  const generators::Probe& probe, pool::Worker& worker,
                  const std::function<bool()>& goes_on);

}  // namespace branchsmith::fuzz
