// The command line.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>
#include <string_view>
#include <tuple>

#include "harness/cli/options.h"
#include "harness/error.h"
#include "harness/pool/process.h"
#include "harness/report/text.h"

namespace branchsmith::cli {
namespace {

const CLI::Validator kPositive = CLI::Range(1e-3, 1e15).description("");

void AddInterpreter(CLI::App& command, Options& options, const std::string& backend_default) {
  command
      .add_option("--backend", options.backend,
                  "A registered name or module:callable (default: " + backend_default + ")")
      ->type_name("NAME");
  command.add_option("--python", options.python, "The interpreter whose torch is tested")
      ->type_name("EXE");
  command
      .add_option("--device", options.device,
                  "Where generated programs run; a script chooses for itself (default: cpu)")
      ->type_name("DEVICE");
  command.add_option("-j,--jobs", options.jobs, "Workers (default: one per core)")
      ->check(CLI::Range(1, 1024).description(""))
      ->type_name("N");
}

void AddBackendSettings(CLI::App& command, Options& options) {
  command
      .add_option("--arch", options.arch, "What inductor-triton builds cubins for (default: sm_90)")
      ->type_name("ARCH");
  command
      .add_option("--backend-option", options.backend_options,
                  "An option of a backend that takes any; the value is JSON or text")
      ->allow_extra_args(false)
      ->type_name("NAME=VALUE");
}

// Given the optional itself, CLI11 2.1 would set it to false when neither flag is there.
void AddSwitch(CLI::App& command, const std::string& flags, std::optional<bool>& value,
               const std::string& help) {
  command.add_flag_function(flags, [&value](std::int64_t count) { value = count > 0; }, help);
}

CLI::Option* AddPipeline(CLI::App& command, Options& options) {
  AddBackendSettings(command, options);
  command.add_flag("--split", options.split,
                   "Give the backend only what it supports, and run the rest eagerly");
  command.add_option("--supports", options.supports, "Split by these operators instead")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("NAME,...");
  AddSwitch(command, "--random-cuts,!--no-random-cuts", options.random_cuts,
            "Also split at random (default: in fuzz, if it splits)");
  return command.add_option("--pass", options.pass, "An FX pass to apply to each graph")
      ->type_name("MODULE:CALLABLE");
}

void AddExplore(CLI::App& command, Options& options, const std::string& help) {
  AddSwitch(command, "--explore,!--no-explore", options.explore, help);
}

void AddCommon(CLI::App& command, Options& options) {
  command.add_flag("--json", options.json, "Print one JSON object, and the text on stderr");
  command.add_flag("--no-settings", options.no_settings,
                   "Ignore [tool.branchsmith] in pyproject.toml");
}

CLI::Option* AddOut(CLI::App& command, Options& options) {
  return command
      .add_option("--out", options.out, "Where files are written (default: branchsmith-out)")
      ->type_name("DIR");
}

CLI::Option* AddShared(CLI::App& command, Options& options, const std::string& backend_default) {
  AddInterpreter(command, options, backend_default);
  AddCommon(command, options);
  return AddOut(command, options);
}

void AddKnown(CLI::App& command, Options& options) {
  command.add_option("--known", options.known, "The project's own list of known bugs")
      ->type_name("FILE");
}

void AddLimits(CLI::App& command, Options& options, const std::string& seconds) {
  command
      .add_option("--timeout", options.timeout,
                  "For one run of one program (default: " + seconds + ")")
      ->check(kPositive)
      ->type_name("SECONDS");
  command.add_option("--memory", options.memory, "For one run (default: 90% of the machine's)")
      ->check(kPositive)
      ->type_name("GIB");
}

CLI::Option* AddSeed(CLI::App& command, Options& options, const std::string& help) {
  return command.add_option("--seed", options.seed, help)
      ->check(CLI::Range(0.0, 0x1p64).description(""))
      ->type_name("S");
}

void AddPolicy(CLI::App& command, Options& options) {
  const auto add_list = [&](const char* flag, std::vector<std::string>& names, const char* help) {
    command.add_option(flag, names, help)->delimiter(',')->type_name("NAME,...");
  };
  add_list("--focus", options.focus, "Families or constructs that every program is about");
  add_list("--without", options.without, "Families or constructs that no program uses");
  add_list("--operators", options.operators, "The only operators that programs may use");
  add_list("--dtypes", options.dtypes, "The only dtypes that programs may use");
}

CLI::App* AddCheck(CLI::App& app, Options& options) {
  CLI::App* check =
      app.add_subcommand("check", "Run scripts eagerly and compiled, and compare them");
  auto* paths =
      check->add_option("PATH", options.paths, "A script, a notebook or a folder of scripts")
          ->type_name("");
  auto* module = check->add_option("-m", options.module, "Run a module, as python -m does")
                     ->type_name("MODULE");
  check
      ->add_flag("--corpus", options.corpus,
                 "Run the shipped scripts against what is expected of them")
      ->excludes(paths, module);
  module->excludes(paths);
  AddExplore(*check, options, "Also try inputs that reach missed branches or change one thing");
  check->add_option("--baseline", options.baseline, "Fail if capture is worse than this file says")
      ->type_name("FILE");
  check->add_flag("--update-baseline", options.update_baseline, "Write the baseline instead");
  check->add_option("--junit", options.junit, "Write JUnit XML")->type_name("FILE");
  AddKnown(*check, options);
  AddShared(*check, options, "the script's own");
  AddPipeline(*check, options);
  AddLimits(*check, options, "600");
  check->footer(
      "For example:\n  branchsmith check train.py\n"
      "  branchsmith check train.py --backend inductor -- --steps 3\n\n"
      "Arguments after -- go to the script.");
  return check;
}

CLI::App* AddFuzz(CLI::App& app, Options& options) {
  CLI::App* fuzz = app.add_subcommand("fuzz", "Generate programs and compare each");
  fuzz->add_option("--time", options.seconds, "How long to search (default: 60, unless --runs)")
      ->check(kPositive)
      ->type_name("SECONDS");
  fuzz->add_option("--runs", options.runs, "How many programs to run")
      ->check(kPositive)
      ->type_name("N");
  AddSeed(*fuzz, options, "Chooses the programs (default: at random)");
  AddSwitch(
      *fuzz, "--guided,!--unguided", options.guided,
      "Search by coverage, or run exactly the programs that generate writes (default: guided, "
      "unless --runs)");
  AddPolicy(*fuzz, options);
  fuzz->add_flag("--minimize", options.minimize,
                 "Do not search; drop the programs of the corpus that add no coverage")
      ->excludes("--time", "--runs", "--focus", "--without", "--operators", "--dtypes");
  fuzz->add_flag("--no-triage", options.no_triage, "Neither confirm nor locate differences");
  auto* shard = fuzz->add_option("--shard", options.shard, "Run the Ith of N parts of the campaign")
                    ->type_name("I/N");
  fuzz->add_option("--scheduler", options.scheduler, "Run the shards on this Dask cluster")
      ->type_name("ADDRESS")
      ->excludes(shard)
      ->excludes("--minimize");
  AddKnown(*fuzz, options);
  AddShared(*fuzz, options, "eager");
  AddPipeline(*fuzz, options);
  AddLimits(*fuzz, options, "20");
  fuzz->footer("For example:\n  branchsmith fuzz --time 600 --backend my_package:compile_graph");
  return fuzz;
}

CLI::App* AddGenerate(CLI::App& app, Options& options) {
  CLI::App* generate =
      app.add_subcommand("generate", "Write generated programs as standalone scripts");
  AddSeed(*generate, options, "Chooses the programs (default: 0)");
  generate->add_option("--count", options.runs, "How many")
      ->required()
      ->check(kPositive)
      ->type_name("N");
  AddPolicy(*generate, options);
  AddShared(*generate, options, "eager")->required()->description("Where the programs are written");
  generate->footer("For example:\n  branchsmith generate --seed 1 --count 10 --out programs");
  return generate;
}

CLI::App* AddReduce(CLI::App& app, Options& options) {
  CLI::App* reduce =
      app.add_subcommand("reduce", "Make a script that differs as small as it can be");
  reduce->add_option("SCRIPT", options.paths, "One that check flags")
      ->required()
      ->expected(1)
      ->type_name("");
  reduce->add_option("--out", options.written, "The smaller script (default: SCRIPT_reduced.py)")
      ->type_name("FILE");
  reduce->add_option("--time", options.seconds, "How long to go on at most (default: 1800)")
      ->check(kPositive)
      ->type_name("SECONDS");
  AddInterpreter(*reduce, options, "the script's own");
  AddPipeline(*reduce, options);
  AddCommon(*reduce, options);
  AddLimits(*reduce, options, "600");
  reduce->footer("For example:\n  branchsmith reduce train.py --out small.py -- --steps 3");
  return reduce;
}

CLI::App* AddGraphs(CLI::App& app, Options& options) {
  CLI::App* graphs =
      app.add_subcommand("graphs", "Write a script's graphs, and list what is in none of them");
  graphs->add_option("SCRIPT", options.paths, "One that calls torch.compile")
      ->required()
      ->expected(1)
      ->type_name("");
  graphs->add_option("--ir", options.ir, "As captured, or in ATen operators (default: torch)")
      ->check(CLI::IsMember({"torch", "aten"}).description(""))
      ->type_name("torch|aten");
  AddExplore(*graphs, options, "Also try inputs that reach missed branches");
  graphs->add_option("--out", options.written, "The folder (default: branchsmith-out/graphs)")
      ->type_name("DIR");
  AddInterpreter(*graphs, options, "none; with one, its submodules are written too");
  graphs->remove_option(AddPipeline(*graphs, options));
  graphs->add_flag("--save-inputs", options.save_inputs,
                   "Give the submodules their real inputs, and not random ones");
  graphs->add_flag("--benchmarks", options.benchmarks,
                   "Also write a pytest-benchmark file for each submodule");
  AddCommon(*graphs, options);
  AddLimits(*graphs, options, "600");
  graphs->footer("For example:\n  branchsmith graphs train.py --ir aten --explore --out graphs");
  return graphs;
}

CLI::App* AddBench(CLI::App& app, Options& options) {
  CLI::App* bench =
      app.add_subcommand("bench", "Measure compile time, run time, memory and counts");
  bench
      ->add_option("PATH", options.paths,
                   "A script or a folder of scripts (default: the shipped suite)")
      ->type_name("");
  const auto add = [&](const char* flag, std::string& value, const char* type, const char* help) {
    return bench->add_option(flag, value, help)->type_name(type);
  };
  auto* save = add("--save", options.save, "FILE", "Write a baseline");
  auto* compare =
      add("--compare", options.compare, "FILE", "Fail on a regression from this baseline");
  add("--against", options.against, "PYTHON", "Fail on a regression from this interpreter")
      ->excludes(save, compare);
  add("--against-backend", options.against_backend, "NAME",
      "Fail on a regression from this backend")
      ->excludes(save, compare);
  save->excludes(compare);
  bench
      ->add_option("--threshold", options.threshold,
                   "The change that is a regression (default: 10)")
      ->transform(
          [](const std::string& text) { return text.substr(0, text.size() - text.ends_with('%')); })
      ->check(kPositive)
      ->type_name("PCT");
  bench->add_flag("--bisect", options.bisect, "Exit as git bisect run expects");
  bench->add_option("--time", options.seconds, "When to stop taking further samples (default: 210)")
      ->check(kPositive)
      ->type_name("SECONDS");
  add("--markdown", options.markdown, "FILE", "Write a table for a pull request");
  add("--junit", options.junit, "FILE", "Write JUnit XML");
  add("--benchmark-json", options.benchmark_json, "FILE", "Write Google Benchmark's JSON");
  AddKnown(*bench, options);
  AddShared(*bench, options, "the script's own");
  AddBackendSettings(*bench, options);
  AddLimits(*bench, options, "600");
  bench->footer(
      "For example:\n  branchsmith bench train.py --save before.json\n"
      "  branchsmith bench train.py --compare before.json");
  return bench;
}

CLI::App* AddDoctor(CLI::App& app, Options& options) {
  CLI::App* doctor =
      app.add_subcommand("doctor", "Say which backends work here, and how to mend the others");
  AddInterpreter(*doctor, options, "all that are built in");
  AddBackendSettings(*doctor, options);
  AddCommon(*doctor, options);
  AddLimits(*doctor, options, "600");
  doctor->footer("For example:\n  branchsmith doctor --backend my_package:compile_graph");
  return doctor;
}

CLI::App* AddMerge(CLI::App& app, Options& options) {
  CLI::App* merge = app.add_subcommand("merge", "Gather campaigns into one");
  merge->add_option("DIR", options.paths, "The --out of a campaign")->required()->type_name("");
  AddOut(*merge, options)->required()->description("The campaign that they are added to");
  AddKnown(*merge, options);
  AddCommon(*merge, options);
  merge->footer("For example:\n  branchsmith merge shard-1 shard-2 --out campaign");
  return merge;
}

CLI::App* AddReport(CLI::App& app, Options& options) {
  CLI::App* report =
      app.add_subcommand("report", "Write the results of fuzz, check or bench as one HTML page");
  report->add_option("DIR", options.paths, "Their --out (default: branchsmith-out)")
      ->expected(1)
      ->type_name("");
  report->add_option("--out", options.written, "The page (default: DIR/report.html)")
      ->type_name("FILE");
  AddKnown(*report, options);
  AddCommon(*report, options);
  report->footer("For example:\n  branchsmith report branchsmith-out");
  return report;
}

int Main(int argc, char** argv) {
  Options options;
  CLI::App app("A differential tester and fuzzer for torch.compile", "branchsmith");
  app.set_version_flag("--version", "branchsmith " BRANCHSMITH_VERSION);
  app.require_subcommand(0, 1);
  const CLI::App* check = AddCheck(app, options);
  const CLI::App* fuzz = AddFuzz(app, options);
  const CLI::App* reduce = AddReduce(app, options);
  const CLI::App* graphs = AddGraphs(app, options);
  const CLI::App* bench = AddBench(app, options);
  const CLI::App* doctor = AddDoctor(app, options);
  const CLI::App* report = AddReport(app, options);
  const CLI::App* merge = AddMerge(app, options);
  const CLI::App* generate = AddGenerate(app, options);
  app.footer(
      "For example:\n  branchsmith check train.py\n  branchsmith fuzz --time 60\n\n"
      "`branchsmith COMMAND --help` has each command's options.");
  app.add_subcommand("constructs", "List the families, constructs, operators and dtypes")
      ->footer("For example:\n  branchsmith constructs --json")
      ->add_flag("--json", options.json, "Print one JSON object");

  char** const separator = std::find(argv, argv + argc, std::string_view("--"));
  if (separator != argv + argc) options.script_arguments.assign(separator + 1, argv + argc);
  try {
    app.parse(static_cast<int>(separator - argv), argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  }
  if (app.get_subcommands().empty())
    throw Error(
        "a command is needed: check, fuzz, reduce, graphs, bench, doctor, report, merge or "
        "generate; see "
        "--help");
  if (!check->parsed() && !reduce->parsed() && !graphs->parsed() && !bench->parsed() &&
      !options.script_arguments.empty())
    throw Error("only check, reduce, graphs and bench take arguments after --");
  options.names_backend = !options.backend.empty();
  const Options asked = options;
  ApplySettings(options, fs::current_path());
  // The project's scripts and its JUnit file are those of `check`.
  if (bench->parsed()) std::tie(options.paths, options.junit) = std::tie(asked.paths, asked.junit);
  options.pipeline = PipelineOf(options, fuzz->parsed());
  if (report->parsed() && asked.paths.empty()) options.paths = {options.out};
  pool::CatchInterrupts();
  if (check->parsed()) return RunCheck(options);
  if (fuzz->parsed())
    return options.scheduler.empty() ? RunFuzz(options) : RunFuzzOnCluster(options);
  if (reduce->parsed()) return RunReduce(options);
  if (graphs->parsed()) return RunGraphs(options);
  if (bench->parsed()) return RunBench(options);
  if (doctor->parsed()) return RunDoctor(options);
  if (report->parsed()) return RunReport(options);
  if (merge->parsed()) return RunMerge(options);
  return generate->parsed() ? RunGenerate(options) : RunConstructs(options);
}

}  // namespace
}  // namespace branchsmith::cli

int main(int argc, char** argv) {
  try {
    return branchsmith::cli::Main(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "branchsmith: " << branchsmith::report::Printable(error.what()) << "\n";
    return std::find(argv, argv + argc, std::string_view("--bisect")) == argv + argc
               ? 2
               : branchsmith::cli::kEndBisection;
  }
}
