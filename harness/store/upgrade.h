// Release 0.6.0 stored some facts only as words. These fill in the fields that hold them now.
// They throw Json::exception for a record that is damaged.
#pragma once

#include "harness/triage/findings/results.h"

namespace branchsmith::store {

void Upgrade(triage::Case& stored);
void Upgrade(triage::Finding& stored);

}  // namespace branchsmith::store
