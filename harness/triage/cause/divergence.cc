#include "harness/triage/cause/divergence.h"

#include <algorithm>

#include "harness/clock.h"
#include "harness/triage/cause/stages.h"

namespace branchsmith::triage {
namespace {

protocol::Suspicion SuspicionOf(const oracles::Evidence& evidence) {
  return {.event = evidence.event,
          .gradients = evidence.site.IsBackward(),
          .strides = evidence.symptom == oracles::Symptom::kStrides,
          .errors = evidence.IsError()};
}

// Prefers the record from `event`. One from an earlier call may be harmless, as that call passed.
template <class Seen>
Seen OfEvent(const std::vector<Seen>& seen, int event) {
  const auto own = std::ranges::find(seen, event, &Seen::event);
  return own != seen.end() ? *own : seen.empty() ? Seen() : seen.back();
}

}  // namespace

protocol::Submodule FindSubmodule(const Trial& trial, const std::vector<StageRun>& stages,
                                  pool::Worker& worker) {
  if (trial.compiled.backend_work.submodules == 0 || stages.empty() ||
      StageOf(stages) == protocol::Stage::kCapture)
    return {};
  const oracles::Evidence& evidence = trial.judgement.findings.front();
  protocol::CompareSubmodulesRequest request{trial.settings.run, SuspicionOf(evidence)};
  request.run.fresh = true;
  return OfEvent(worker.Run(request).submodules, evidence.event);
}

protocol::Divergence FindDivergence(protocol::ScriptRun run, const oracles::Evidence& evidence,
                                    const StageRun& earliest, pool::Worker& worker,
                                    double seconds) {
  const bool is_capture = earliest.stage == protocol::Stage::kCapture;
  const bool is_value = evidence.IsAboutValues();
  const bool is_backward = evidence.site.IsBackward();
  // Without a backend, an error or a gradient does not come from any one node.
  const bool has_node = is_capture ? is_value && !is_backward : is_value || evidence.IsError();
  if (!has_node || evidence.symptom == oracles::Symptom::kDies) return {};
  // Only the graphs that Dynamo captures in the first process can be looked into.
  if (!evidence.site.process.empty() || protocol::TargetNamed(evidence.site.backend).is_front_end)
    return {};

  run.fresh = true;
  if (earliest.backend != evidence.site.backend)
    run.pipeline = protocol::Pipeline::Parse(earliest.backend);
  protocol::LocateRequest request{
      .run = run,
      .suspicion = SuspicionOf(evidence),
      .by_digest = is_capture,
      .promises = protocol::Pipeline::Parse(earliest.backend).Promises()};
  if (is_capture) {
    const protocol::DigestReply eager = worker.Run(protocol::DigestRequest{run, request.suspicion});
    if (!eager.IsDone()) return {};
    request.digests = eager.digests;
  }
  protocol::Divergence found;
  for (const Stopwatch stopwatch; !found.IsExact() && stopwatch.Seconds() < seconds;) {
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
