#include "harness/triage/divergence.h"

#include <algorithm>

#include "harness/clock.h"

namespace branchsmith::triage {
namespace {

// After this no further round begins; each compiles a few parts of the graph.
constexpr double kNarrowingSeconds = 30;

}  // namespace

pool::Divergence FindDivergence(const Trial& trial, const Rung& earliest, pool::Worker& worker) {
  const oracles::Evidence& evidence = trial.judgement.findings.front();
  const bool is_capture = earliest.stage == "capture";
  const bool is_value = evidence.oracle == "outputs" || evidence.oracle == "effects";
  const bool is_backward = evidence.site.kind == "backward";
  // Without a backend, an error or a gradient does not come from any one node.
  const bool has_node =
      is_capture ? is_value && !is_backward : is_value || evidence.oracle == "errors";
  if (!has_node || !trial.compiled.IsDone()) return {};

  pool::Request request = trial.settings;
  request.fresh = true;
  request.backend = earliest.backend == evidence.site.backend ? request.backend : earliest.backend;
  request.suspicion = {.event = evidence.event,
                       .gradients = is_backward,
                       .strides = evidence.title.find("stride") != std::string::npos,
                       .errors = evidence.oracle == "errors",
                       .by_digest = is_capture};
  if (is_capture) {
    request.role = "digest";
    const pool::Reply eager = worker.Run(request);
    if (!eager.IsDone()) return {};
    request.suspicion.digests = eager.digests;
  }
  request.role = "locate";
  pool::Divergence found;
  for (const Stopwatch stopwatch; !found.IsExact() && stopwatch.Seconds() < kNarrowingSeconds;) {
    const std::vector<pool::Divergence> seen = worker.Run(request).divergences;
    if (seen.empty()) break;
    // One in an earlier call may be harmless, or that call would have been the finding.
    const auto own = std::ranges::find(seen, evidence.event, &pool::Divergence::event);
    found = own != seen.end() ? *own : seen.back();
    request.suspicion.graph = found.graph;
    request.suspicion.first = found.first;
    request.suspicion.last = found.last;
  }
  return found;
}

}  // namespace branchsmith::triage
