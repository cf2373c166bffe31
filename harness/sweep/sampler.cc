#include "harness/sweep/sampler.h"

#include <utility>

#include "harness/error.h"

namespace branchsmith::sweep {

Sampler::Sampler(const std::string& python, const pool::Notify& notify)
    : worker_({.python = python, .number = -1}, scratch_.path() / "sampler", notify) {
  protocol::ListOperatorsReply reply = worker_.Run(protocol::ListOperatorsRequest{});
  if (!reply.IsDone()) throw Error("cannot read torch's operators: " + reply.how);
  operators_ = std::move(reply.operators);
}

std::vector<protocol::OperatorSample> Sampler::SamplesOf(int number, const std::string& dtype) {
  const std::scoped_lock lock(mutex_);
  return worker_.Run(protocol::ReadSamplesRequest{number, dtype}).samples;
}

}  // namespace branchsmith::sweep
