// The differences that PyTorch intends. Each rule names a switch in
// backends/torch_hooks/documented.py; a difference that goes away under the switch is explained.
#pragma once

#include <string>
#include <vector>

#include "oracles/evidence.h"

namespace branchsmith::triage {

// The names of the rules that could be behind this kind of difference.
std::vector<std::string> RulesFor(const oracles::Evidence& evidence);

// The rule by which nothing guards what changed since the previous call, if there is one.
std::string UnguardedByDesign(const oracles::Evidence& stale);

oracles::Explanation Documented(const std::string& rule, const oracles::Evidence& evidence);

}  // namespace branchsmith::triage
