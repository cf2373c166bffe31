// Makes a program's calls take every branch both ways. Dynamo compiles the code after a branch only
// once a call gets there, so a side that is never taken tests nothing.
#pragma once

#include <string>

#include "generators/ir.h"
#include "generators/policy.h"
#include "generators/probe.h"
#include "generators/rng.h"

namespace branchsmith::generators {

// Probes the program and settles its earliest unsettled branch, over and over: by moving the
// threshold between two observed values, else by testing a sum, else by adding a call, else by
// folding the branch away. Returns the probe's error if there is one. Otherwise the last probe ran
// the program as it now is, took each branch both ways and met no threshold exactly.
[[nodiscard]] std::string Calibrate(Program& program, const Probe& probe, Rng& rng,
                                    const Policy& policy);

}  // namespace branchsmith::generators
