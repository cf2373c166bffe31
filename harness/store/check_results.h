// What `check` leaves for `report`.
#pragma once

#include <optional>

#include "harness/files.h"
#include "harness/triage/findings/results.h"

namespace branchsmith::store {

void SaveChecked(const triage::Results& results, const fs::path& out);
std::optional<triage::Results> LoadChecked(const fs::path& folder);

}  // namespace branchsmith::store
