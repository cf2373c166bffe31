#include "harness/fuzz/runner.h"

#include "generators/build/printer.h"

namespace branchsmith::fuzz {

std::string FuzzSettings::SourceOf(const generators::Program& program) const {
  return Print(program, {.device = policy.device}).source;
}

triage::TrialSettings Runner::Write(const std::string& source, const protocol::Pipeline& pipeline,
                                    const std::string& name) {
  const fs::path file = trials_.worker().folder() / name;
  WriteFile(file, source);
  trials_.ForgetRecording();
  return {
      .run = {.script = file, .pipeline = pipeline, .fresh = false, .timeout = settings_.timeout},
      .marked = source.starts_with(generators::kMarkedHeading)};
}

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
