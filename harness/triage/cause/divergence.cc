#include "harness/triage/cause/divergence.h"

#include <algorithm>

#include "harness/clock.h"
#include "harness/triage/cause/stages.h"

namespace branchsmith::triage {
namespace {

// After this no further round begins; each compiles a few parts of the graph.
constexpr double kNarrowingSeconds = 30;

pool::Request Suspecting(pool::Request request, const oracles::Evidence& evidence) {
  request.fresh = true;
  request.suspicion = {.event = evidence.event,
                       .gradients = evidence.site.IsBackward(),
                       .strides = evidence.title.find("stride") != std::string::npos,
                       .errors = evidence.IsError()};
  return request;
}

// One in an earlier call may be harmless, or that call would have been the finding.
template <class Seen>
Seen OfEvent(const std::vector<Seen>& seen, int event) {
  const auto own = std::ranges::find(seen, event, &Seen::event);
  return own != seen.end() ? *own : seen.empty() ? Seen() : seen.back();
}

}  // namespace

protocol::Submodule FindSubmodule(const Trial& trial, const std::vector<StageRun>& stages,
                              pool::Worker& worker) {
  if (trial.compiled.backend_work.submodules == 0 || stages.empty() || StageOf(stages) == protocol::Stage::kCapture)
    return {};
  const oracles::Evidence& evidence = trial.judgement.findings.front();
  pool::Request request = Suspecting(trial.settings, evidence);
  request.role = "blame";
  return OfEvent(worker.Run(request).submodules, evidence.event);
}

protocol::Divergence FindDivergence(const pool::Request& settings, const oracles::Evidence& evidence,
                                const StageRun& earliest, pool::Worker& worker) {
  const bool is_capture = earliest.stage == protocol::Stage::kCapture;
  const bool is_value = evidence.IsAboutValues();
  const bool is_backward = evidence.site.IsBackward();
  // Without a backend, an error or a gradient does not come from any one node.
  const bool has_node =
      is_capture ? is_value && !is_backward : is_value || evidence.IsError();
  if (!has_node || evidence.title.starts_with("process ")) return {};

  pool::Request request = Suspecting(settings, evidence);
  request.backend = earliest.backend == evidence.site.backend ? request.backend : earliest.backend;
  request.suspicion.by_digest = is_capture;
  if (is_capture) {
    request.role = "digest";
    const pool::Reply eager = worker.Run(request);
    if (!eager.IsDone()) return {};
    request.suspicion.digests = eager.digests;
  }
  request.role = "locate";
  protocol::Divergence found;
  for (const Stopwatch stopwatch; !found.IsExact() && stopwatch.Seconds() < kNarrowingSeconds;) {
    const std::vector<protocol::Divergence> seen = worker.Run(request).divergences;
    if (seen.empty()) break;
    found = OfEvent(seen, evidence.event);
    request.suspicion.graph = found.graph;
    request.suspicion.first = found.first;
    request.suspicion.last = found.last;
  }
  return found;
}

}  // namespace branchsmith::triage
