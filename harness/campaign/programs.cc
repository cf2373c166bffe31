#include "harness/campaign/programs.h"

#include <fmt/format.h>

namespace branchsmith::campaign {

generators::Generated GenerateOn(pool::Worker& worker, std::uint64_t seed, std::uint64_t index,
                                 const std::string& backend) {
  const fs::path draft = worker.folder() / "draft.py";
  const auto probe = [&](const std::string& source) {
    WriteFile(draft, source);
    const pool::Reply reply = worker.Run({.role = "probe", .script = draft, .fresh = false});
    generators::ProbeResult result;
    if (!reply.IsDone()) result.error = reply.status + ": " + reply.how;
    if (!reply.raised.type.empty()) result.error = reply.raised.type + ": " + reply.raised.message;
    for (const pool::Sample& sample : reply.samples) {
      result.samples.push_back({sample.line, sample.call, sample.value, sample.taken});
    }
    return result;
  };
  return generators::Generate(seed, index, backend, probe);
}

std::string FileNameOf(std::uint64_t seed, std::uint64_t index) {
  return fmt::format("program_{}_{:06}.py", seed, index);
}

}  // namespace branchsmith::campaign
