// The file of `bench --save` and `--compare`.
#pragma once

#include "harness/bench/measurement.h"
#include "harness/files.h"

namespace branchsmith::bench {

// Throws Error for a file that is missing, damaged, something else or newer.
Measurement LoadBaseline(const fs::path& file);

// Throws Error if saving there would destroy anything but a baseline that this release could write.
void RefuseToOverwrite(const fs::path& file);
void SaveBaseline(const Measurement& measurement, const fs::path& file);

}  // namespace branchsmith::bench
