#include "harness/triage/cause/reproducer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "harness/records.h"
#include "harness/triage/cause/python_files.h"
#include "harness/triage/cause/requirements.h"
#include "harness/triage/cause/short_reproducer.h"
#include "harness/triage/trial/repetition.h"

namespace branchsmith::triage {
namespace {

constexpr double kLeastTimeout = 120;

std::string Source(const Finding& finding, const Trial& trial, pool::Worker& worker,
                   bool guards_memory = false, const std::string& vector_isa = "") {
  const oracles::Evidence& evidence = finding.evidence;
  const protocol::ScriptRun& settings = trial.settings.run;
  const std::string program =
      settings.module.empty()
          ? trial.eager.source
          : fmt::format("import runpy\nrunpy.run_module({}, run_name='__main__', alter_sys=True)\n",
                        PythonLiteral(settings.module));
  std::vector<std::string> folders;
  // A generated program's file goes with the run, and it imports nothing from beside it.
  fs::path script = settings.script;
  const bool is_generated = script.parent_path() == worker.folder();
  if (is_generated) script = script.filename();
  if (settings.module.empty() && !is_generated)
    folders.push_back(fs::canonical(script).parent_path());
  if (!settings.module.empty() || settings.pipeline.text.find(':') != std::string::npos) {
    folders.push_back(fs::current_path());
  }
  const bool hangs = trial.compiled.status == protocol::Status::kHung;
  // Nothing is known of where a crash struck but the last event that began.
  const int event = trial.compiled.IsDone() || !evidence.path.empty() ? evidence.event : -1;
  // A reproducer has no switches. What they take away is the same on both sides of this comparison.
  const bool captures_reference =
      settings.captures_reference || (!settings.rules.empty() && finding.stage > Stage::kCapture);
  const bool has_other_stream = settings.has_own_generator && evidence.IsAboutValues() &&
                                trial.compiled.judgement.has_other_draws;
  const bool is_exporting = trial.eager.exported > 0;
  const bool has_processes = trial.eager.processes > 0;
  return ReproducersHeading(evidence, worker) +
         fmt::format(
             R"(
PROGRAM = {}


class Case:
    program = PROGRAM
    path = {}
    arguments = {}
    stdin = {}
    folders = {}
    backend = {}  # empty for the program's own
    event = {}  # counts compiled calls and backward passes from 0; -1 for the end
    probe = {}  # compared right after it
    tolerance = {}
    limit = {}  # if not negative, the most that the compiled side's probe may be
    watch = {}  # `watched` in the probe
    watch_event = {}
    eager_events = [{}]
    explore_at = {}
    variants = {}
    drained = {}  # iterators that are run to their ends within their calls
    shares_readings = {}  # the compiled side gets the eager side's clock readings and entropy
    timeout = {}
    attempts = {}  # more than one if the difference shows in some runs only
    captures_reference = {}  # the eager side goes through Dynamo, with the backend "eager"
    guards_memory = {}  # tensors lie between margins, which show an access out of bounds
    refused = {}  # by process, the calls that are refused on both sides
    max_calls = {}  # if not 0, the program ends before it makes more
    ranks = {}  # if not 0, torch's launcher starts the program this many times
    process = {}  # the one that is probed; empty for the first
    has_own_generator = {}  # Inductor is not set to draw from eager's generator
    compares_distributions = {}  # since the sides draw other random numbers
    threads = {}  # if not 0, the number that Inductor's kernels are built for
    vector_isa = {}  # without which they would agree for no good reason


# The rest runs the program eagerly and compiled, and is the same in every reproducer.
)",
             BlockLiteral(program), PythonLiteral(script), ListLiteral(settings.arguments),
             PythonLiteral(is_generated ? "" : InputFile()), ListLiteral(folders),
             PythonLiteral(settings.pipeline.text), event, PythonLiteral(evidence.probe.expression),
             evidence.probe.mended > 0 ? evidence.probe.mended : evidence.probe.tolerance,
             evidence.probe.limit, PythonLiteral(evidence.probe.watch), evidence.probe.watch_event,
             fmt::join(trial.settings.eager_events, ", "), settings.explore_at,
             ListLiteral(settings.variants), Dump(ToJson(settings.drained)),
             settings.replays.empty() ? "False" : "True",
             hangs ? settings.timeout : std::max(kLeastTimeout, 2 * settings.timeout),
             trial.rate.RunsToShow() + int{trial.settings.needs_warm_cache},
             captures_reference ? "True" : "False", guards_memory ? "True" : "False",
             Dump(settings.refused), settings.max_calls, settings.ranks,
             PythonLiteral(evidence.site.process), settings.has_own_generator ? "True" : "False",
             has_other_stream ? "True" : "False", ThreadsOf(trial, worker),
             PythonLiteral(vector_isa)) +
         (guards_memory ? Runtime("worker/standalone/margins.py") : "") +
         (settings.explore_at >= 0 ? Runtime("worker/standalone/variants.py") : "") +
         Runtime("worker/standalone/common.py") + Runtime("backends/torch_hooks/nesting.py") +
         Runtime("backends/torch_hooks/hooks.py") + Runtime("backends/frontends/compile.py") +
         (is_exporting || has_processes ? Runtime("backends/torch_hooks/imports.py") : "") +
         (is_exporting ? Runtime("backends/frontends/export_source.py") +
                             Runtime("backends/frontends/export.py")
                       : "") +
         (has_processes ? Runtime("worker/standalone/children.py") : "") +
         (has_other_stream ? Runtime("worker/standalone/distributions.py") : "") +
         Runtime("worker/standalone/exit_handlers.py") + Runtime("worker/standalone/draining.py") +
         (settings.replays.empty() ? "" : Runtime("worker/standalone/readings.py")) +
         Runtime("worker/standalone/bundled.py") + Runtime("worker/standalone/reproducer.py") +
         BundledSources(settings.pipeline) + "\n\nif __name__ == \"__main__\":\n    main(Case)\n";
}

bool Reproduces(const std::string& source, const Trial& trial, pool::Worker& worker,
                const protocol::Patches& patches = {}) {
  const fs::path file = worker.folder() / "repro.py";
  WriteFile(file, source);
  const auto reply = worker.Run(protocol::RunPlainRequest{
      {.script = file, .timeout = ReproducersTimeout(trial), .patches = patches}});
  return reply.raised.type == "SystemExit" && reply.raised.message == "1";
}

}  // namespace

std::string ReproducersHeading(const oracles::Evidence& evidence, const pool::Worker& worker) {
  // Python reads a coding declaration from the first two lines, so the user's text comes later.
  return "#!/usr/bin/env python\n# Fails while this difference is there, and exits 0 once it is "
         "gone:\n" +
         Comment(fmt::format("{}, with torch {} and the backend {}", evidence.title,
                             worker.facts().at("torch"), evidence.site.backend)) +
         Comment("  eager     " + evidence.eager) + Comment("  compiled  " + evidence.compiled);
}

double ReproducersTimeout(const Trial& trial) {
  return 3 * std::max(kLeastTimeout, 2 * trial.settings.run.timeout);
}

std::string MakeReproducer(Finding& finding, const Trial& trial, Trials& trials, bool verify) {
  pool::Worker& worker = trials.worker();
  if (finding.evidence.probe.expression.empty()) return "";
  if (!verify) return Source(finding, trial, worker);
  if (const auto scripts = ShortReproducer(finding, trial, worker)) {
    finding.script_for_issue = scripts->for_issue;
    return scripts->repro;
  }
  std::string source = Source(finding, trial, worker);
  const auto shows = [&](const protocol::Patches& patches) {
    return Reproduces(source, trial, worker, patches);
  };
  if (shows({}))
    return Source(finding, trial, worker, false,
                  NeededVectorIsa(trial, worker, shows, finding.needs_vectors));
  if (trial.settings.guards_memory) {
    std::string guarded = Source(finding, trial, worker, /*guards_memory=*/true);
    if (Reproduces(guarded, trial, worker)) return guarded;
  }
  if (!trial.rate.IsIntermittent() && trial.rate.runs > 0) {
    // The few runs that confirmed it may all have been lucky.
    Trial measured = trial;
    measured.rate = MeasureRate(trials, trial);
    if (measured.rate.IsIntermittent()) {
      finding.rate = measured.rate;
      source = Source(finding, measured, worker);
      if (Reproduces(source, measured, worker)) return source;
    }
  }
  finding.Remark("the reproducer does not show it, so check the script itself");
  return source;
}

}  // namespace branchsmith::triage
