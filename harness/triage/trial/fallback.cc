#include "harness/triage/trial/fallback.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>

#include "harness/protocol/contracts.h"
#include "harness/strings.h"

namespace branchsmith::triage {
namespace {

using protocol::GraphRun;
using protocol::RunBy;

// A backend may leave a graph of one node to eager, so each operator is also applied twice.
std::string SimpleGraphs(const generators::Support& support) {
  static constexpr auto kExpressions = std::to_array<std::pair<const char*, const char*>>(
      {{"add", "x + x"}, {"mul", "x * x"}, {"relu", "x.relu()"}, {"abs", "x.abs()"}});
  const bool allows_none = std::ranges::none_of(
      kExpressions, [&](const auto& each) { return support.Allows(each.first); });
  const generators::Dtype dtype = support.Allows(generators::Dtype::kFloat32)
                                      ? generators::Dtype::kFloat32
                                      : *support.dtypes.rbegin();
  std::string source = "import contextlib, torch\n";
  for (const auto& [name, once] : kExpressions) {
    if (!allows_none && !support.Allows(name)) continue;
    for (const std::string& expression :
         {std::string(once), ReplaceAll(once, "x", fmt::format("({})", once))}) {
      source += fmt::format(
          "with contextlib.suppress(Exception):\n"
          "    torch.compile(lambda x: {})(torch.ones(2, 4, dtype={}))\n",
          expression, Spelled(dtype));
    }
  }
  return source;
}

}  // namespace

bool HasOwnKernels(const protocol::Pipeline& tested, pool::Worker& worker,
                   const generators::Support& support) {
  if (protocol::ContractOf(tested.target.name).own_kernels) return true;
  if (!tested.MayFallBack()) return false;
  static std::mutex mutex;
  static std::map<std::string, bool> answers;
  const protocol::Pipeline alone = tested.WithoutSteps();
  const std::scoped_lock lock(mutex);
  if (answers.contains(alone.text)) return answers[alone.text];
  const fs::path script = worker.folder() / "simple_graphs.py";
  WriteFile(script, SimpleGraphs(support));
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
