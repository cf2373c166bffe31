// Runs generated programs on one worker.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "generators/build/policy.h"
#include "generators/build/probe.h"
#include "harness/files.h"
#include "harness/triage/trial/trial.h"

namespace branchsmith::fuzz {

struct FuzzSettings {
  [[nodiscard]] std::string SourceOf(const generators::Program& program) const;

  std::uint64_t seed = 0;
  protocol::Pipeline pipeline;
  generators::Policy policy;
  double timeout = 0;
  bool triages = true;
  // Once a known bug is reported, programs run with its neutraliser, to see what lies behind it.
  bool neutralises_known = false;
  fs::path out;
};

class Runner {
 public:
  Runner(const FuzzSettings& settings, pool::Worker& worker, protocol::Patches patches = {})
      : settings_(settings), trials_(worker), patches_(std::move(patches)) {}

  // For the compiled side of what is written from now on.
  void UsePatches(protocol::Patches patches) { patches_ = std::move(patches); }

  // Writes the source to the worker's folder, and returns the request that compares it in the warm
  // child.
  triage::TrialSettings Write(const std::string& source, const protocol::Pipeline& pipeline,
                              const std::string& name = "program.py");
  triage::TrialSettings Write(const generators::Program& program,
                              const protocol::Pipeline& pipeline);
  // Whether Lower and BuildKernels save time with this backend.
  [[nodiscard]] bool BuildsAhead(const protocol::Pipeline& pipeline);
  protocol::LowerReply Lower(const generators::Program& program, const std::string& coverage);
  // Those of all that has been lowered. Returns the process that holds them.
  int BuildKernels();
  triage::Trial Run(const std::string& source, const protocol::Pipeline& pipeline) {
    return trials_.Run(Write(source, pipeline));
  }
  // For more trials of the latest program.
  triage::Trials& trials() { return trials_; }

 private:
  const FuzzSettings& settings_;
  triage::Trials trials_;
  protocol::Patches patches_;
};

// Lets the generator run its drafts eagerly on this worker.
generators::Probe ProbeOn(pool::Worker& worker);

}  // namespace branchsmith::fuzz
