// Generated programs, calibrated on a worker.
#pragma once

#include <cstdint>
#include <string>

#include "generators/generate.h"
#include "harness/pool/worker.h"

namespace branchsmith::campaign {

// Program `index` of `seed`, written for `backend`.
generators::Generated GenerateOn(pool::Worker& worker, std::uint64_t seed, std::uint64_t index,
                                 const std::string& backend);

std::string FileNameOf(std::uint64_t seed, std::uint64_t index);

}  // namespace branchsmith::campaign
