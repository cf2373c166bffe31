#include "harness/campaign/programs.h"

#include <fmt/format.h>

#include "harness/error.h"
#include "harness/triage/reproducer.h"

namespace branchsmith::campaign {

generators::Probe ProbeOn(pool::Worker& worker, const std::string& device) {
  const auto probe = [&worker](const std::string& source) {
    const fs::path draft = worker.folder() / "draft.py";
    WriteFile(draft, source);
    const pool::Reply reply = worker.Run({.role = "probe", .script = draft, .fresh = false});
    generators::ProbeResult result{.error_lines = reply.error_lines};
    if (!reply.IsDone()) result.error = reply.status + ": " + reply.how;
    if (!reply.raised.type.empty()) result.error = reply.raised.type + ": " + reply.raised.message;
    for (const pool::Sample& sample : reply.samples) {
      result.samples.push_back({sample.condition, sample.call, sample.value});
    }
    return result;
  };
  const std::string error = probe(fmt::format("import torch\ntorch.ones(1).to({}).item()\n",
                                              triage::PythonLiteral(device)))
                                .error;
  if (!error.empty()) throw Error(fmt::format("cannot use the device '{}': {}", device, error));
  return probe;
}

std::string FileNameOf(std::uint64_t seed, std::uint64_t index) {
  return fmt::format("program_{}_{:06}.py", seed, index);
}

}  // namespace branchsmith::campaign
