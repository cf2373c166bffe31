// What tells the bugs of dense programs apart: their operators, options and kind of inputs.
#pragma once

#include "generators/ir/ir.h"
#include "harness/pool/worker.h"
#include "harness/reduce/dense.h"
#include "harness/triage/findings/cause.h"

namespace branchsmith::fuzz {

// For a dense program, without the words that only make its data.
reduce::Vocabulary WordsOf(const generators::Program& program, pool::Worker& worker);

reduce::DenseFailure FailureOf(const generators::Program& program,
                               const oracles::Evidence& evidence);

// Before the program is reduced, this has more needs than the bug has.
triage::Cause DenseCause(const generators::Program& program,
                         const triage::Observation& observation);

}  // namespace branchsmith::fuzz
