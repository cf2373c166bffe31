#include "harness/fuzz/probe.h"

namespace branchsmith::fuzz {

generators::Probe ProbeOn(pool::Worker& worker) {
  return [&worker](const std::string& source) {
    const fs::path draft = worker.folder() / "draft.py";
    WriteFile(draft, source);
    const auto reply = worker.Run(protocol::ProbeRequest{{.script = draft, .fresh = false}});
    generators::ProbeResult result{.error_lines = reply.error_lines};
    if (!reply.IsDone()) result.error = NameOf(reply.status) + ": " + reply.how;
    if (!reply.raised.type.empty()) result.error = reply.raised.type + ": " + reply.raised.message;
    for (const protocol::Sample& sample : reply.samples) {
      result.samples.push_back({sample.condition, sample.call, sample.value});
    }
    return result;
  };
}

}  // namespace branchsmith::fuzz
