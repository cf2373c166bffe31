#include "harness/fuzz/runner.h"

#include "generators/ir/printer.h"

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

}  // namespace branchsmith::fuzz
