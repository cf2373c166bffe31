// Runs the generator's drafts on a worker.
#pragma once

#include "generators/probe.h"
#include "harness/pool/worker.h"

namespace branchsmith::campaign {

generators::Probe ProbeOn(pool::Worker& worker);

}  // namespace branchsmith::campaign
