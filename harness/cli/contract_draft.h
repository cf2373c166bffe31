// `doctor --backend`: a contract to start from, found by trying the backend.
#pragma once

#include <string>

#include "harness/pool/worker.h"
#include "harness/records.h"

namespace branchsmith::cli {

// The clauses that the backend needs beyond those that it has.
Json DraftContract(const protocol::Pipeline& tested, pool::Worker& worker,
                   const std::string& device);

// As it would stand in pyproject.toml.
std::string ContractText(const std::string& backend, const Json& clauses);

}  // namespace branchsmith::cli
