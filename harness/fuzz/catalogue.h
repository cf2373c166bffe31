// Asks the torch under test for its operators and rewrites.
#pragma once

#include "generators/build/policy.h"
#include "harness/pool/worker.h"

namespace branchsmith::fuzz {

// The policy with a catalogue, if its programs can use one. `notify` is told what could not be
// read.
generators::Policy WithCatalogue(generators::Policy policy, pool::Worker& worker,
                                 const pool::Notify& notify);

}  // namespace branchsmith::fuzz
