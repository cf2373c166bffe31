// The eager runs that judge what the compiled run has left open.
#pragma once

#include "harness/pool/worker.h"

namespace branchsmith::triage {

// Runs the judge, and the nudged runs that it asks for.
oracles::Judgement RunJudge(protocol::JudgeRequest request, pool::Worker& worker);

// Why a run that did not come to its end gives no verdict. `run` is a name such as "eager run".
std::string WhyUnfinished(const protocol::Ending& ending, const char* run, double timeout);

}  // namespace branchsmith::triage
