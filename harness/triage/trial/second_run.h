// The eager runs that judge what the compiled run has left open.
#pragma once

#include "harness/pool/worker.h"

namespace branchsmith::triage {

// Runs the judge, and the nudged runs that it asks for.
oracles::Judgement RunJudge(protocol::JudgeRequest request, pool::Worker& worker);

struct DrawsJudged {
  oracles::Judgement judgement;
  // No reading of the draws explains the results. The backend may be wrong, or use them another
  // way.
  bool is_by_range = false;
};

// The same for a backend that has other random numbers than eager. The judge takes them if it can,
// and else lets each be anything in its range. If the compiled run's `is_pinned`, their order
// cannot matter.
DrawsJudged JudgeWithBackendsDraws(protocol::JudgeRequest request, bool is_pinned,
                                   pool::Worker& worker);

// Why a run that did not come to its end gives no verdict. `run` is a name such as "eager run".
std::string WhyUnfinished(const protocol::Ending& ending, const char* run, double timeout);

}  // namespace branchsmith::triage
