// Places in a notebook, which the worker runs as one script.
#pragma once

#include <string>
#include <string_view>

#include "oracles/trace/event.h"

namespace branchsmith::triage {

// Such as "cell 3", counting every cell from 1. Empty unless `site` is in a notebook, whose
// `script` the eager run has sent.
std::string CellOf(const oracles::Site& site, std::string_view script);

}  // namespace branchsmith::triage
