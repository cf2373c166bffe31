#include "harness/triage/cause/requirements.h"

namespace branchsmith::triage {
namespace {

bool HasKernelsForCpu(const Trial& trial, const pool::Worker& worker) {
  const bool may_use_inductor = trial.compiled.uses_inductor || !trial.compiled.IsDone();
  return may_use_inductor && !trial.eager.uses_gpu && worker.facts().contains("vector_isa");
}

}  // namespace

int ThreadsOf(const Trial& trial, const pool::Worker& worker) {
  return HasKernelsForCpu(trial, worker) ? std::stoi(worker.facts().at("threads")) : 0;
}

std::string NeededVectorIsa(const Trial& trial, const pool::Worker& worker,
                            const std::function<bool(const protocol::Patches&)>& shows,
                            std::optional<bool> needs_vectors) {
  if (!HasKernelsForCpu(trial, worker) || worker.facts().at("vector_isa").starts_with("INVALID"))
    return "";
  if (!needs_vectors)
    needs_vectors = !shows({{.setting = "torch._inductor.config:cpp.simdlen", .value = "1"}});
  if (!*needs_vectors) return "";
  const std::string& isa = worker.facts().at("vector_isa");
  return isa.substr(0, isa.find(' '));
}

}  // namespace branchsmith::triage
