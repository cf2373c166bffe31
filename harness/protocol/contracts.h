// The contracts of the backends of this process, by name. One may be stated in several places, and
// the last of these that has a clause decides it. Thread-safe.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/records.h"
#include "oracles/trace/contract.h"

namespace branchsmith::protocol {

enum class ContractSource : std::uint8_t {
  kTarget,    // the head of a built-in target's file
  kCallable,  // the backend's attribute `branchsmith_contract`
  kProject,   // pyproject.toml
  kObserved,  // what a campaign has found and now steps around
};

// Throws Error, which starts with `where`, for a clause that is unknown or has a wrong value.
void DeclareContract(const std::string& backend, ContractSource source, const Json& clauses,
                     const std::string& where = "");
Json StatedClauses(const std::string& backend, ContractSource source);
void WithdrawContract(const std::string& backend, ContractSource source);
// Those of which the project has stated a contract.
std::vector<std::string> ProjectsBackends();
oracles::Contract ContractOf(const std::string& backend);
// Those of its clauses that decide which nodes a split leaves to eager.
Json ClausesForSplit(const oracles::Contract& contract);

}  // namespace branchsmith::protocol
