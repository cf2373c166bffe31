#include "harness/fuzz/runner.h"

#include "generators/build/printer.h"
#include "generators/ir/encoding.h"

namespace branchsmith::fuzz {
namespace {

constexpr double kBuildTimeout = 120;

std::string DenseNameOf(generators::Program program) {
  if (!program.IsDense()) return "";
  program.calls.clear();
  return std::to_string(std::hash<std::string>()(Encode(program)));
}

}  // namespace

std::string FuzzSettings::SourceOf(const generators::Program& program) const {
  return Print(program, {.device = policy.device}).source;
}

triage::TrialSettings Runner::Write(const std::string& source, const protocol::Pipeline& pipeline,
                                    const std::string& name) {
  const fs::path file = trials_.worker().folder() / name;
  WriteFile(file, source);
  trials_.ForgetRecording();
  return {.run = {.script = file,
                  .pipeline = pipeline,
                  .fresh = false,
                  .timeout = settings_.timeout,
                  .patches = patches_},
          .marked = source.starts_with(generators::kMarkedHeading),
          .guards_memory = !pipeline.IsExact()};
}

triage::TrialSettings Runner::Write(const generators::Program& program,
                                    const protocol::Pipeline& pipeline) {
  triage::TrialSettings request = Write(settings_.SourceOf(program), pipeline);
  request.run.dense_name = DenseNameOf(program);
  return request;
}

bool Runner::BuildsAhead(const protocol::Pipeline& pipeline) {
  const pool::Facts& facts = trials_.worker().facts();
  return pipeline.text == settings_.pipeline.text && facts.contains("kernel_builds") &&
         facts.at("kernel_builds") == "batched";
}

protocol::LowerReply Runner::Lower(const generators::Program& program,
                                   const std::string& coverage) {
  generators::Program first = program;
  // Its other calls get the same graph, unless their sizes differ.
  if (program.IsDense())
    first.calls.resize(std::min<std::size_t>(first.calls.size(), program.options.empty() ? 1 : 3));
  first.has_backward = first.has_backward && !program.IsDense();
  protocol::ScriptRun run = Write(settings_.SourceOf(first), settings_.pipeline).run;
  run.dense_name = DenseNameOf(program);
  run.timeout = kBuildTimeout;
  return trials_.worker().Run(protocol::LowerRequest{run, coverage});
}

int Runner::BuildKernels() {
  return trials_.worker()
      .Run(protocol::BuildKernelsRequest{{.fresh = false, .timeout = kBuildTimeout}})
      .process;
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
    for (const protocol::Described& each : reply.described)
      result.described.push_back({each.dtype, each.shape, each.is_dull});
    return result;
  };
}

}  // namespace branchsmith::fuzz
