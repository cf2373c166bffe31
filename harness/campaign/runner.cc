#include "harness/campaign/runner.h"

#include "generators/printer.h"

namespace branchsmith::campaign {

pool::Request Runner::Write(const generators::Program& program, const std::string& name) {
  const generators::Script script = Print(program, {.device = settings_.policy.device});
  const fs::path file = trials_.worker().folder() / name;
  WriteFile(file, script.source);
  trials_.ForgetRecording();
  return {.script = file, .fresh = false, .timeout = settings_.timeout, .marked = script.is_marked};
}

triage::Trial Runner::Run(const generators::Program& program, const std::string& backend,
                          const std::string& name, const std::string& coverage) {
  pool::Request request = Write(program, name);
  request.backend = backend;
  request.coverage = coverage;
  return trials_.Run(request);
}

triage::Trial Runner::Resume(const generators::Program& program, const std::string& name,
                             triage::Trial trial) {
  trial.settings.script = Write(program, name).script;
  return trial;
}

}  // namespace branchsmith::campaign
