// Runs the generator's drafts on a worker.
#pragma once

#include "generators/build/probe.h"
#include "harness/pool/worker.h"

namespace branchsmith::fuzz {

generators::Probe ProbeOn(pool::Worker& worker);

}  // namespace branchsmith::fuzz
