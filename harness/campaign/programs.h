// What the generator needs from a worker.
#pragma once

#include <cstdint>
#include <string>

#include "generators/probe.h"
#include "harness/pool/worker.h"

namespace branchsmith::campaign {

generators::Probe ProbeOn(pool::Worker& worker);

std::string FileNameOf(std::uint64_t seed, std::uint64_t index);

}  // namespace branchsmith::campaign
