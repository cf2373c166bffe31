// One job of the search that libFuzzer drives; harness/engine/protocol.h says how.
#pragma once

#include <functional>

#include "generators/probe.h"
#include "harness/campaign/campaign.h"
#include "harness/campaign/corpus.h"

namespace branchsmith::campaign {

// False for a build without libFuzzer.
bool CanGuide();

// `goes_on` is asked before each program.
void SearchGuided(Campaign& campaign, SearchCorpus& corpus, const generators::Probe& probe,
                  pool::Worker& worker, const std::function<bool()>& goes_on);

}  // namespace branchsmith::campaign
