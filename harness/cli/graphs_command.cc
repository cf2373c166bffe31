#include <fmt/format.h>

#include "harness/cli/options.h"
#include "harness/error.h"
#include "harness/failed_writes.h"
#include "harness/graphs/folder.h"
#include "harness/graphs/manifest.h"
#include "harness/protocol/pipeline.h"
#include "harness/report/console.h"
#include "harness/report/formats.h"
#include "harness/report/text.h"
#include "harness/scripts.h"

namespace branchsmith::cli {

int RunGraphs(const Options& options) {
  const std::string& named = options.paths.front();
  if (fs::is_directory(named)) throw Error("graphs takes one script, and not a folder");
  protocol::Pipeline pipeline = options.pipeline;
  const bool has_submodules = pipeline.HasSteps() || options.names_backend;
  if ((options.save_inputs || options.benchmarks) && !has_submodules)
    throw Error("--save-inputs and --benchmarks are for the submodules of a --backend");
  if (pipeline.target.name.empty()) pipeline = pipeline.WithTarget("eager");
  const graphs::Settings settings{.run = {.script = FindScripts({named}, {}).front().path,
                                          .arguments = options.script_arguments,
                                          .timeout = options.timeout.value_or(kScriptTimeout)},
                                  .ir = options.ir,
                                  .pipeline = has_submodules ? pipeline : protocol::Pipeline(),
                                  .explores = options.explore.value_or(false),
                                  .saves_inputs = options.save_inputs,
                                  .benchmarks = options.benchmarks};
  const fs::path out =
      options.written.empty() ? fs::path(options.out) / "graphs" : fs::path(options.written);

  report::Console console(options.json);
  graphs::Survey survey;
  bool is_written = false;
  const pool::Facts facts = pool::OnWorkers(
      1, SetupOf(options, settings.pipeline), console.Notifier(),
      [&](pool::Worker& worker, const auto& /*should_stop*/) {
        survey = SurveyOf(settings, worker);
        is_written = TryWriting([&] { WriteFolder(survey, settings, out, worker); });
      });
  std::size_t written = 0;
  for (const graphs::Frame& frame : survey.frames) written += frame.graphs.size();
  console.Print(ManifestText(survey, /*has_all_guards=*/false) + "\n");
  if (is_written) {
    console.Print(report::Printable(fmt::format("wrote {} and the manifest to {}",
                                                report::Counted(written, "graph"), out.string())) +
                  "\n");
  }
  if (options.json) {
    survey.checked.path = named;
    Json json = report::JsonOf({.cases = {survey.checked}, .environment = facts});
    json["manifest"] = ManifestOf(survey, settings);
    report::PrintJson(json);
  }
  return survey.is_complete ? 0 : 2;
}

}  // namespace branchsmith::cli
