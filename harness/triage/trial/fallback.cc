#include "harness/triage/trial/fallback.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "harness/protocol/contracts.h"

namespace branchsmith::triage {
namespace {

using protocol::GraphRun;
using protocol::RunBy;

constexpr const char* kSimpleGraphs = R"(import contextlib, torch
for f in (lambda x: x + x, lambda x: x * x, lambda x: ((x + x) * x).relu(), lambda x: -x.abs()):
    with contextlib.suppress(Exception):
        torch.compile(f)(torch.ones(2, 4))
)";

}  // namespace

bool HasOwnKernels(const protocol::Pipeline& tested, pool::Worker& worker) {
  if (protocol::ContractOf(tested.target.name).own_kernels) return true;
  if (!tested.MayFallBack()) return false;
  static std::mutex mutex;
  static std::map<std::string, bool> answers;
  const protocol::Pipeline alone = tested.WithoutSteps();
  const std::scoped_lock lock(mutex);
  if (answers.contains(alone.text)) return answers[alone.text];
  const fs::path script = worker.folder() / "simple_graphs.py";
  WriteFile(script, kSimpleGraphs);
  const protocol::CaptureReply reply = worker.Run(protocol::CaptureRequest{
      .run = {.script = script, .pipeline = alone, .timeout = 20}, .watched = {alone.text}});
  return answers[alone.text] =
             std::ranges::count(reply.backend_work.graph_runs, RunBy::kBackend, &GraphRun::by) > 0;
}

void KeepRealFallbacks(Trial& trial, pool::Worker& worker) {
  std::vector<GraphRun>& runs = trial.compiled.backend_work.graph_runs;
  const auto is_by_backend = [](const GraphRun& each) { return each.by == RunBy::kBackend; };
  const protocol::Pipeline& tested = trial.settings.run.pipeline;
  // Of a script's own backends, only those that declare their kernels are watched.
  if (tested.target.name.empty() || std::ranges::all_of(runs, is_by_backend)) return;
  if (!HasOwnKernels(tested, worker)) runs.clear();
}

}  // namespace branchsmith::triage
