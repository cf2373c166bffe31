// The command line.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>
#include <iostream>
#include <sstream>
#include <string_view>
#include <tuple>

#include "harness/cli/options.h"
#include "harness/error.h"
#include "harness/failed_writes.h"
#include "harness/pool/process.h"
#include "harness/report/console.h"
#include "harness/report/text.h"

namespace branchsmith::cli {
namespace {

template <class T>
CLI::Option* AddValue(CLI::App& command, const std::string& flag, const char* placeholder, T& value,
                      const std::string& help) {
  return command.add_option(flag, value, help)->type_name(placeholder);
}

template <class T>
CLI::Option* AddNumber(CLI::App& command, const std::string& flag, const char* placeholder,
                       T& value, const std::string& help) {
  return AddValue(command, flag, placeholder, value, help)
      ->check(CLI::Range(1e-3, 1e15).description(""));
}

void AddInterpreter(CLI::App& command, Options& options, const std::string& backend_default) {
  AddValue(command, "--backend", "NAME", options.backend,
           "A registered name or module:callable (default: " + backend_default + ")");
  AddValue(command, "--python", "EXE", options.python, "The interpreter whose torch is tested");
  AddValue(command, "--device", "DEVICE", options.device,
           "Where generated programs run; a script chooses for itself (default: cpu)");
  AddValue(command, "-j,--jobs", "N", options.jobs, "Workers (default: one per core)")
      ->check(CLI::Range(1, 1024).description(""));
}

void AddBackendSettings(CLI::App& command, Options& options) {
  AddValue(command, "--arch", "ARCH", options.arch,
           "What inductor-triton builds cubins for (default: sm_90)");
  AddValue(command, "--backend-option", "NAME=VALUE", options.backend_options,
           "An option of the backend; the value is JSON or text")
      ->allow_extra_args(false);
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
  AddValue(command, "--supports", "NAME,...", options.supports, "Split by these operators instead")
      ->delimiter(',')
      ->allow_extra_args(false);
  AddSwitch(command, "--random-cuts,!--no-random-cuts", options.random_cuts,
            "Also split at random (default: in fuzz, if it splits)");
  return AddValue(command, "--pass", "MODULE:CALLABLE", options.pass,
                  "An FX pass to apply to each graph");
}

void AddCommon(CLI::App& command, Options& options) {
  command.add_flag("--json", options.json, "Print one JSON object, and the text on stderr");
  command.add_flag("--no-settings", options.no_settings,
                   "Ignore [tool.branchsmith] in pyproject.toml");
  AddValue(command, "--settings", "FILE", options.settings,
           "Read that table from this file instead")
      ->excludes("--no-settings");
}

CLI::Option* AddOut(CLI::App& command, Options& options) {
  return AddValue(command, "--out", "DIR", options.out,
                  "Where files are written (default: branchsmith-out)");
}

CLI::Option* AddShared(CLI::App& command, Options& options, const std::string& backend_default) {
  AddInterpreter(command, options, backend_default);
  AddCommon(command, options);
  return AddOut(command, options);
}

void AddKnown(CLI::App& command, Options& options) {
  AddValue(command, "--known", "FILE", options.known, "The project's own list of known bugs");
}

void AddFailOn(CLI::App& command, Options& options) {
  AddValue(command, "--fail-on", "SEVERITY,...", options.fail_on,
           "Which findings fail the run, of high, medium, loud and low (default: all)")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember({"high", "medium", "loud", "low"}).description(""));
}

void AddLimits(CLI::App& command, Options& options, const std::string& seconds) {
  AddNumber(command, "--timeout", "SECONDS", options.timeout,
            "For one run of one program (default: " + seconds + ")");
  AddNumber(command, "--memory", "GIB", options.memory,
            "For one run (default: 90% of the machine's)");
}

CLI::Option* AddSeed(CLI::App& command, Options& options, const std::string& help) {
  return AddValue(command, "--seed", "S", options.seed, help)
      ->check(CLI::Range(0.0, 0x1p64).description(""));
}

void AddPolicy(CLI::App& command, Options& options) {
  const auto add_list = [&](const char* flag, std::vector<std::string>& names, const char* help) {
    AddValue(command, flag, "NAME,...", names, help)->delimiter(',');
  };
  add_list("--focus", options.focus, "Families or constructs that every program is about");
  add_list("--without", options.without, "Families or constructs that no program uses");
  add_list("--operators", options.operators, "The only operators that programs may use");
  add_list("--dtypes", options.dtypes, "The only dtypes that programs may use");
}

void AddCheck(CLI::App& check, Options& options) {
  auto* paths =
      AddValue(check, "PATH", "", options.paths, "A script, a notebook or a folder of scripts");
  auto* module = AddValue(check, "-m", "MODULE", options.module, "Run a module, as python -m does");
  check
      .add_flag("--corpus", options.corpus,
                "Run the shipped scripts, or those named, against what is expected of them")
      ->excludes(module);
  module->excludes(paths);
  AddSwitch(check, "--explore,!--no-explore", options.explore,
            "Also try inputs that reach missed branches or change one thing");
  AddValue(check, "--nproc", "N", options.ranks, "Start N ranks of the script, as torchrun does")
      ->check(CLI::Range(1, 1024).description(""))
      ->excludes("--corpus");
  AddValue(check, "--against", "PYTHON", options.against,
           "Say what changes from this interpreter's torch")
      ->excludes("--corpus");
  AddValue(check, "--max-calls", "N", options.max_calls, "End the script after N compiled calls")
      ->check(CLI::Range(1, 1 << 30).description(""));
  AddValue(check, "--baseline", "FILE", options.baseline,
           "Fail if capture is worse than this file says");
  check.add_flag("--update-baseline", options.update_baseline, "Write the baseline instead");
  AddValue(check, "--junit", "FILE", options.junit, "Write JUnit XML");
  AddKnown(check, options);
  AddFailOn(check, options);
  AddShared(check, options, "the script's own");
  AddPipeline(check, options);
  AddLimits(check, options, "600");
  check.footer(
      "For example:\n  branchsmith check train.py\n"
      "  branchsmith check train.py --backend inductor -- --steps 3\n\n"
      "Arguments after -- go to the script.");
}

void AddBlame(CLI::App& blame, Options& options) {
  AddValue(blame, "SCRIPT", "", options.paths, "One that check flags")->required()->expected(1);
  AddValue(blame, "--max-calls", "N", options.max_calls, "End the script after N compiled calls")
      ->check(CLI::Range(1, 1 << 30).description(""));
  AddKnown(blame, options);
  AddFailOn(blame, options);
  AddShared(blame, options, "the script's own");
  AddPipeline(blame, options);
  AddLimits(blame, options, "600");
  blame.footer("For example:\n  branchsmith blame train.py -- --steps 8");
}

CLI::Option* AddShards(CLI::App& command, Options& options) {
  auto* shard =
      AddValue(command, "--shard", "I/N", options.shard, "Run the Ith of N parts of the campaign");
  return AddValue(command, "--scheduler", "ADDRESS", options.scheduler,
                  "Run the shards on this Dask cluster")
      ->excludes(shard);
}

void AddSweepReports(CLI::App& command, Options& options) {
  AddValue(command, "--baseline", "FILE", options.baseline,
           "Fail only if a cell of the table is worse than this file says");
  command.add_flag("--update-baseline", options.update_baseline,
                   "Write the table to the baseline first");
  AddValue(command, "--junit", "FILE", options.junit, "Write JUnit XML");
}

void AddSweep(CLI::App& sweep, Options& options) {
  AddValue(sweep, "--operators", "NAME,...", options.operators, "Only these operators")
      ->delimiter(',');
  AddValue(sweep, "--dtypes", "NAME,...", options.dtypes, "Only these dtypes")->delimiter(',');
  AddNumber(sweep, "--time", "SECONDS", options.seconds,
            "When to stop; the same command goes on from there (default: at the end)");
  sweep.add_flag("--no-triage", options.no_triage, "Neither confirm nor reduce differences");
  AddShards(sweep, options);
  AddSweepReports(sweep, options);
  AddKnown(sweep, options);
  AddFailOn(sweep, options);
  AddShared(sweep, options, "inductor");
  AddPipeline(sweep, options);
  AddLimits(sweep, options, "20");
  sweep.footer("For example:\n  branchsmith sweep --backend my_package:compile_graph --time 600");
}

void AddFuzz(CLI::App& fuzz, Options& options) {
  AddNumber(fuzz, "--time", "SECONDS", options.seconds,
            "How long to search (default: 60, unless --runs)");
  AddNumber(fuzz, "--runs", "N", options.runs, "How many programs to run");
  AddSeed(fuzz, options, "Chooses the programs (default: at random)");
  AddSwitch(
      fuzz, "--guided,!--unguided", options.guided,
      "Search by coverage, or run exactly the programs that generate writes (default: guided, "
      "unless --runs)");
  AddValue(fuzz, "--frontend", "compile|export|aoti", options.front_end,
           "What takes the programs: torch.compile (the default), torch.export or AOTInductor")
      ->check(CLI::IsMember({"compile", "export", "aoti"}).description(""));
  AddPolicy(fuzz, options);
  fuzz.add_flag("--minimize", options.minimize,
                "Do not search; drop the programs of the corpus that add no coverage")
      ->excludes("--time", "--runs", "--focus", "--without", "--operators", "--dtypes");
  fuzz.add_flag("--no-triage", options.no_triage, "Neither confirm nor locate differences");
  fuzz.add_flag("--work-off", options.works_off,
                "Do not search; examine the differences that earlier runs had no time for")
      ->excludes("--time", "--runs", "--minimize", "--no-triage");
  AddShards(fuzz, options)->excludes("--minimize", "--work-off");
  AddKnown(fuzz, options);
  AddFailOn(fuzz, options);
  AddShared(fuzz, options, "eager");
  AddPipeline(fuzz, options);
  AddLimits(fuzz, options, "20");
  fuzz.footer("For example:\n  branchsmith fuzz --time 600 --backend my_package:compile_graph");
}

void AddGenerate(CLI::App& generate, Options& options) {
  AddSeed(generate, options, "Chooses the programs (default: 0)");
  AddNumber(generate, "--count", "N", options.runs, "How many")->required();
  AddPolicy(generate, options);
  AddShared(generate, options, "eager")->required()->description("Where the programs are written");
  generate.footer("For example:\n  branchsmith generate --seed 1 --count 10 --out programs");
}

void AddReduce(CLI::App& reduce, Options& options) {
  AddValue(reduce, "SCRIPT", "", options.paths, "One that check flags")->required()->expected(1);
  AddValue(reduce, "--out", "FILE", options.written,
           "The smaller script (default: SCRIPT_reduced.py)");
  AddNumber(reduce, "--time", "SECONDS", options.seconds,
            "How long to go on at most (default: 1800)");
  AddInterpreter(reduce, options, "the script's own");
  AddPipeline(reduce, options);
  AddCommon(reduce, options);
  AddLimits(reduce, options, "600");
  reduce.footer("For example:\n  branchsmith reduce train.py --out small.py -- --steps 3");
}

void AddGraphs(CLI::App& graphs, Options& options) {
  AddValue(graphs, "SCRIPT", "", options.paths, "One that calls torch.compile")
      ->required()
      ->expected(1);
  AddValue(graphs, "--ir", "torch|aten", options.ir,
           "As captured, or in ATen operators (default: torch)")
      ->check(CLI::IsMember({"torch", "aten"}).description(""));
  AddSwitch(graphs, "--explore,!--no-explore", options.explore,
            "Also try inputs that reach missed branches");
  AddValue(graphs, "--out", "DIR", options.written, "The folder (default: branchsmith-out/graphs)");
  AddInterpreter(graphs, options, "none; with one, its submodules are written too");
  graphs.remove_option(AddPipeline(graphs, options));
  graphs.add_flag("--save-inputs", options.save_inputs,
                  "Give the submodules their real inputs, and not random ones");
  graphs.add_flag("--benchmarks", options.benchmarks,
                  "Also write a pytest-benchmark file for each submodule");
  AddCommon(graphs, options);
  AddLimits(graphs, options, "600");
  graphs.footer("For example:\n  branchsmith graphs train.py --ir aten --explore --out graphs");
}

void AddBench(CLI::App& bench, Options& options) {
  AddValue(bench, "PATH", "", options.paths,
           "A script or a folder of scripts (default: the shipped suite)");
  auto* save = AddValue(bench, "--save", "FILE", options.save, "Write a baseline");
  auto* compare = AddValue(bench, "--compare", "FILE", options.compare,
                           "Fail on a regression from this baseline");
  AddValue(bench, "--against", "PYTHON", options.against,
           "Fail on a regression from this interpreter")
      ->excludes(save, compare);
  AddValue(bench, "--against-backend", "NAME", options.against_backend,
           "Fail on a regression from this backend")
      ->excludes(save, compare);
  save->excludes(compare);
  AddNumber(bench, "--threshold", "PCT", options.threshold,
            "The change that is a regression (default: 10)")
      ->transform([](const std::string& text) {
        return text.substr(0, text.size() - text.ends_with('%'));
      });
  bench.add_flag("--bisect", options.bisect, "Exit as git bisect run expects");
  AddNumber(bench, "--time", "SECONDS", options.seconds,
            "When to stop taking further samples (default: 210)");
  AddValue(bench, "--markdown", "FILE", options.markdown, "Write a table for a pull request");
  AddValue(bench, "--junit", "FILE", options.junit, "Write JUnit XML");
  AddValue(bench, "--benchmark-json", "FILE", options.benchmark_json,
           "Write Google Benchmark's JSON");
  AddKnown(bench, options);
  AddShared(bench, options, "the script's own");
  AddBackendSettings(bench, options);
  AddLimits(bench, options, "600");
  bench.footer(
      "For example:\n  branchsmith bench train.py --save before.json\n"
      "  branchsmith bench train.py --compare before.json");
}

void AddDoctor(CLI::App& doctor, Options& options) {
  AddInterpreter(doctor, options, "all that are built in");
  AddBackendSettings(doctor, options);
  AddCommon(doctor, options);
  AddLimits(doctor, options, "600");
  doctor.footer("For example:\n  branchsmith doctor --backend my_package:compile_graph");
}

void AddMerge(CLI::App& merge, Options& options) {
  AddValue(merge, "DIR", "", options.paths, "The --out of a campaign")->required();
  AddOut(merge, options)->required()->description("The campaign that they are added to");
  AddSweepReports(merge, options);
  AddKnown(merge, options);
  AddFailOn(merge, options);
  AddCommon(merge, options);
  merge.footer("For example:\n  branchsmith merge shard-1 shard-2 --out campaign");
}

void AddReport(CLI::App& report, Options& options) {
  AddValue(report, "DIR", "", options.paths, "Their --out (default: branchsmith-out)")->expected(1);
  AddValue(report, "--out", "FILE", options.written, "The page (default: DIR/report.html)");
  AddKnown(report, options);
  AddCommon(report, options);
  report.footer("For example:\n  branchsmith report branchsmith-out");
}

void AddConstructs(CLI::App& constructs, Options& options) {
  constructs.add_flag("--json", options.json, "Print one JSON object");
  constructs.footer("For example:\n  branchsmith constructs --json");
}

struct Command {
  std::string name;
  std::string summary;
  void (*add_options)(CLI::App&, Options&);
  int (*run)(const Options&);
};

const std::vector<Command> kCommands = {
    {"check", "Run scripts eagerly and compiled, and compare them", AddCheck, RunCheck},
    {"blame", "Find the line and the component at fault, and a workaround", AddBlame, RunBlame},
    {"fuzz", "Generate programs and compare each", AddFuzz, RunFuzz},
    {"sweep", "Try every operator in every dtype on a backend", AddSweep, RunSweep},
    {"reduce", "Make a script that differs as small as it can be", AddReduce, RunReduce},
    {"graphs", "Write a script's graphs, and list what is in none of them", AddGraphs, RunGraphs},
    {"bench", "Measure compile time, run time, memory and counts", AddBench, RunBench},
    {"doctor", "Say which backends work here, and how to mend the others", AddDoctor, RunDoctor},
    {"report", "Write the results of fuzz, sweep, check or bench as one HTML page", AddReport,
     RunReport},
    {"merge", "Gather campaigns into one", AddMerge, RunMerge},
    {"generate", "Write generated programs as standalone scripts", AddGenerate, RunGenerate},
    {"constructs", "List the families, constructs, operators and dtypes", AddConstructs,
     RunConstructs}};

bool RunsScripts(std::string_view command) {
  return command == "check" || command == "blame" || command == "reduce" || command == "graphs" ||
         command == "bench";
}

int Main(int argc, char** argv) {
  Options options;
  CLI::App app("A differential tester and fuzzer for torch.compile", "branchsmith");
  app.set_version_flag("--version", "branchsmith " BRANCHSMITH_VERSION);
  app.require_subcommand(0, 1);
  for (const Command& command : kCommands)
    command.add_options(*app.add_subcommand(command.name, command.summary), options);
  app.footer(
      "For example:\n  branchsmith check train.py\n  branchsmith fuzz --time 60\n\n"
      "`branchsmith COMMAND --help` has each command's options.");

  char** const separator = std::find(argv, argv + argc, std::string_view("--"));
  if (separator != argv + argc) options.script_arguments.assign(separator + 1, argv + argc);
  try {
    app.parse(static_cast<int>(separator - argv), argv);
  } catch (const CLI::Success& request) {
    std::ostringstream help;
    const int status = app.exit(request, help);
    report::PrintOut(help.str());
    return status;
  } catch (const CLI::ExtrasError& error) {
    const auto named = app.get_subcommands();
    if (named.empty() || !RunsScripts(named.front()->get_name())) throw;
    throw Error(std::string(error.what()) + "; a script's own arguments go after --");
  }
  if (app.get_subcommands().empty())
    throw Error(
        "a command is needed: check, blame, fuzz, sweep, reduce, graphs, bench, doctor, report, "
        "merge "
        "or generate; see --help");
  const std::string name = app.get_subcommands().front()->get_name();
  if (!RunsScripts(name) && !options.script_arguments.empty())
    throw Error("only check, blame, reduce, graphs and bench take arguments after --");
  options.names_backend = !options.backend.empty();
  if (options.front_end != "compile") {
    // AOTInductor is Inductor, and an exported program runs eager's kernels.
    if (options.names_backend &&
        options.backend != (options.front_end == "aoti" ? "inductor" : "eager"))
      throw Error("--frontend " + options.front_end + " takes no other --backend");
    options.backend = options.front_end;
  }
  const Options asked = options;
  ApplySettings(options, fs::current_path());
  // The project's scripts, its baseline and JUnit file are those of `check`.
  if (name == "bench") std::tie(options.paths, options.junit) = std::tie(asked.paths, asked.junit);
  options.is_sweep = name == "sweep";
  if (options.is_sweep || name == "merge")
    std::tie(options.baseline, options.junit) = std::tie(asked.baseline, asked.junit);
  if (options.is_sweep && options.backend.empty()) options.backend = "inductor";
  options.pipeline = PipelineOf(options, name == "fuzz");
  if (name == "report" && asked.paths.empty()) options.paths = {options.out};
  // These two show what another run has found, perhaps with another interpreter.
  if (name != "report" && name != "merge") report::NameInterpreter(options.python);
  pool::CatchInterrupts();
  return std::ranges::find(kCommands, name, &Command::name)->run(options);
}

int MainWithCheckedOutput(int argc, char** argv) {
  // A write beyond `ulimit -f` then fails like one to a full disk, and does not kill the process.
  std::signal(SIGXFSZ, [](int) {});
  // The next file to be opened would take the place of a closed stdout.
  report::RequireWorkingStdout();
  int status = Main(argc, argv);
  if (const std::string failure = FirstFailedWrite(); !failure.empty()) {
    report::Console(/*json=*/false).Notice(failure);
    status = 2;
  }
  report::RequireWorkingStdout();
  return status;
}

}  // namespace
}  // namespace branchsmith::cli

int main(int argc, char** argv) {
  try {
    return branchsmith::cli::MainWithCheckedOutput(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "branchsmith: " << branchsmith::report::Printable(error.what()) << "\n";
    return std::find(argv, argv + argc, std::string_view("--bisect")) == argv + argc
               ? 2
               : branchsmith::cli::kEndBisection;
  }
}
