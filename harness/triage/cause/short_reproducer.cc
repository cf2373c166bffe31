#include "harness/triage/cause/short_reproducer.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "generators/strings.h"
#include "harness/triage/cause/named_backend.h"
#include "harness/triage/cause/probed_program.h"
#include "harness/triage/cause/python_files.h"
#include "harness/triage/cause/reproducer.h"
#include "harness/triage/cause/requirements.h"

namespace branchsmith::triage {
namespace {

using oracles::Evidence;
using oracles::Symptom;

// Garbage gives another gap each time, so a wide gap must not make the comparison as wide.
constexpr double kWidestShare = 0.02;
constexpr double kWidestGap = 0.25;

struct Comparison {
  std::string code;
  std::string for_issue;  // if that is not the same
  std::string before_eager_run;
};

bool IsExported(const Evidence& evidence) {
  return protocol::TargetNamed(evidence.site.backend).is_front_end;
}

// What a `with` statement needs for the program to run as it is written.
std::string EagerContext(const Evidence& evidence, const std::string& program) {
  if (!IsExported(evidence)) return "torch.compiler.set_stance(\"force_eager\")";
  std::string unexported =
      "mock.patch(\"torch.export.export\", lambda model, *_, **__: mock.Mock(module=lambda: "
      "model))";
  if (!generators::Has(program, "aoti_")) return unexported;
  return unexported + R"(, mock.patch.multiple(
    "torch._inductor",
    aoti_compile_and_package=lambda program, **_: program,
    aoti_load_package=lambda program, **_: program.module(),
))";
}

std::string RunIn(const std::string& context, const std::string& statements) {
  return fmt::format("with {}:\n{}", context, Indented(statements, "    "));
}

std::string OrExit(const std::string& eager_run) {
  return "try:\n" + Indented(eager_run, "    ") + R"(except Exception as error:
    print(f"The program no longer runs eagerly: {error!r}")
    raise SystemExit(2)
)";
}

// Everything else is beyond a program that just runs twice in one process.
bool IsPlain(const Trial& trial) {
  const protocol::ScriptRun& run = trial.settings.run;
  const bool has_plain_sides = run.rules.empty() && !run.captures_reference &&
                               run.patches.empty() && trial.settings.eager_events.empty() &&
                               run.drained.empty() && run.refused.empty() &&
                               !run.has_own_generator && run.explore_at < 0;
  const bool is_one_process = run.module.empty() && run.ranks == 0 && run.arguments.empty() &&
                              trial.eager.processes == 0 && !IsNotebook(run.script) &&
                              InputFile().empty();
  return has_plain_sides && is_one_process && !trial.rate.IsIntermittent() &&
         !trial.settings.needs_warm_cache &&
         (run.pipeline.text.empty() || run.pipeline.IsInTorch() ||
          run.pipeline.target.is_front_end);
}

// As generated programs do, for NamingItsBackend.
std::string AskingForEager(const reduce::Syntax& script) {
  std::string source = script.source();
  for (const reduce::Node& node : std::views::reverse(script.nodes())) {
    if (node.kind != "Attribute" || node.name != "compile" || node.text == "re.compile") continue;
    const std::vector<const reduce::Node*> keywords = node.owner->In("keywords");
    const auto given = std::ranges::find(keywords, "backend", &reduce::Node::name);
    if (node.field == "decorator_list") {
      source.insert(node.end, "(backend='eager')");
    } else if (node.field == "func" && given != keywords.end()) {
      source.replace((*given)->begin, (*given)->text.size(), "backend='eager'");
    } else if (node.field == "func") {
      const bool has_arguments = node.owner->children.size() > 1;
      const std::size_t end =
          has_arguments ? node.owner->children.back()->end : node.owner->end - 1;
      source.insert(end, has_arguments ? ", backend='eager'" : "backend='eager'");
    }
  }
  return source;
}

// A script starts from seed 0 on both sides of a check.
std::string SeedingOf(const reduce::Syntax& script) {
  std::string lines = "torch.manual_seed(0)\n";
  for (const reduce::Node& node : script.nodes()) {
    if (node.kind != "alias" || node.owner->kind != "Import" || node.owner->owner->owner != nullptr)
      continue;
    const std::string_view module = node.text.substr(0, node.text.find(' '));
    if (module == "random") lines += node.name + ".seed(0)\n";
    if (module == "numpy") lines += node.name + ".random.seed(0)\n";
  }
  return lines;
}

std::string TolerancesFor(const oracles::Probe& probe) {
  // So that a mend which only makes the error smaller does not pass.
  if (probe.mended > 0) return fmt::format("rtol=0, atol={:.2g}, ", probe.mended);
  // Each of the two allows a quarter of the gap that was seen.
  const double relative = probe.share > 0 ? std::min(kWidestShare, probe.share / 4) : kWidestShare;
  const double absolute =
      probe.tolerance > 0 ? std::min(kWidestGap, probe.tolerance / 2) : kWidestShare;
  return fmt::format("rtol={:.2g}, atol={:.2g}, ", relative, absolute);
}

// Those that may show it, the most telling first.
std::vector<Comparison> ComparisonsFor(const Evidence& evidence, const std::string& program) {
  if (OnlyRaises(evidence) && !generators::Has(program, "outcome = 'no error'"))
    return {{"reproduce()\n"}};
  const std::string run = "actual = reproduce()\n";
  const std::string as_text =
      "assert repr(actual) == repr(expected), f\"{actual!r}, not {expected!r}\"\n";
  const oracles::Probe& probe = evidence.probe;
  // An eager run that comes first hides a change of torch's settings that the compiled one drops.
  if (evidence.symptom != Symptom::kValue || (!evidence.is_in_tensor && probe.tolerance == 0))
    return {{run + as_text}, {.code = as_text, .before_eager_run = run}};
  const auto within = [](const std::string& tolerances) {
    return fmt::format("torch.testing.assert_close(reproduce(), expected, {}equal_nan=True)\n",
                       tolerances);
  };
  const Comparison close{within(TolerancesFor(probe)),
                         evidence.passes_assert_close ? "" : within("")};
  // With a tolerance, integers are compared in float32. Without one they must be equal.
  if (!evidence.is_about_special_values) return {close, {within("")}};
  return {close, {"torch.testing.assert_close(reproduce().signbit(), expected.signbit())\n"}};
}

std::string Settings(const Trial& trial, const pool::Worker& worker) {
  const int threads = ThreadsOf(trial, worker);
  const bool draws = trial.compiled.uses_inductor && trial.judgement.has_drawn;
  return (threads > 0 ? fmt::format("torch.set_num_threads({})\n", threads) : "") +
         (draws ? "import torch._inductor.config\ntorch._inductor.config.fallback_random = True\n"
                : "");
}

std::string Requiring(const std::string& isa) {
  if (isa.empty()) return "";
  return fmt::format(R"(if {0} not in str(torch._inductor.cpu_vec_isa.pick_vec_isa()):
    print("It needs", {0}, "which this processor or C++ compiler lacks.")
    raise SystemExit(2)
)",
                     PythonLiteral(isa));
}

}  // namespace

std::optional<ShortScripts> Comparing(const std::string& program, const Evidence& evidence,
                                      const Trial& trial, const fs::path& file,
                                      pool::Worker& worker, std::optional<bool> needs_vectors) {
  const auto run = [&](const protocol::Patches& patches) {
    return worker.Run(protocol::RunPlainRequest{
        {.script = file, .timeout = ReproducersTimeout(trial), .patches = patches}});
  };
  const std::string context = EagerContext(evidence, program);
  const std::string eager_run = RunIn(context, "expected = reproduce()\n");
  const std::string set_up = (IsExported(evidence) ? "from unittest import mock\n" : "") + program +
                             "\n\n" + Settings(trial, worker);
  const auto passes_eagerly = [&](const std::string& statements) {
    WriteFile(file, set_up + RunIn(context, statements));
    const protocol::ScriptReply reply = run({});
    return reply.IsDone() && reply.raised.type.empty();
  };
  for (const auto& [comparison, for_issue, before_eager_run] : ComparisonsFor(evidence, program)) {
    const auto shows = [&](const protocol::Patches& patches) {
      const protocol::ScriptReply reply = run(patches);
      if (evidence.symptom == Symptom::kDies) return reply.status == protocol::Status::kCrashed;
      return reply.raised.type ==
             (comparison == "reproduce()\n" ? evidence.error_types.back() : "AssertionError");
    };
    const std::string start = set_up + before_eager_run;
    std::string source =
        ReproducersHeading(evidence, worker) + start + OrExit(eager_run) + comparison;
    if (!passes_eagerly(before_eager_run + eager_run + comparison)) continue;
    WriteFile(file, source);
    if (!shows({})) continue;
    source += Requiring(NeededVectorIsa(trial, worker, shows, needs_vectors));
    WriteFile(file, source);
    return ShortScripts{source, start + eager_run + (for_issue.empty() ? comparison : for_issue)};
  }
  fs::remove(file);
  return std::nullopt;
}

std::optional<ShortScripts> ShortReproducer(const Finding& finding, const Trial& trial,
                                            pool::Worker& worker) {
  const Evidence& evidence = finding.evidence;
  const protocol::ScriptRun& run = trial.settings.run;
  // A crash would end it with another status than 1.
  if (!IsPlain(trial) || evidence.symptom == Symptom::kDies) return std::nullopt;
  auto script = reduce::Parse(trial.eager.source, worker, reduce::Spelling::kKept);
  if (script && !run.pipeline.text.empty())
    script = reduce::Parse(AskingForEager(*script), worker, reduce::Spelling::kKept);
  if (!script) return std::nullopt;
  const bool is_generated = fs::path(run.script).parent_path() == worker.folder();
  std::string paths = is_generated ? "" : LinesForHome(*script, run.script);
  if (generators::Has(run.pipeline.text, ":"))
    paths += fmt::format("import sys\nsys.path.insert(0, {})\n", PythonLiteral(fs::current_path()));
  std::set<std::string> tried;
  for (const int visit : {std::max(evidence.site.call, 1), 1}) {
    std::optional<std::string> program =
        ProbedProgram(*script, evidence, trial, is_generated ? "" : SeedingOf(*script), visit);
    if (!program || !tried.insert(*program).second) continue;
    if (!generators::Has("\n" + *program, "\nimport torch\n")) program->insert(0, "import torch\n");
    if (!run.pipeline.text.empty()) program = NamingItsBackend(*program, run.pipeline.text);
    if (auto source = Comparing(paths + *program, evidence, trial, worker.folder() / "repro.py",
                                worker, finding.needs_vectors))
      return source;
  }
  return std::nullopt;
}

}  // namespace branchsmith::triage
