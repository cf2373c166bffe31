#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <set>

#include "harness/bench/baseline.h"
#include "harness/bench/history.h"
#include "harness/bench/sampling.h"
#include "harness/check/check.h"
#include "harness/check/corpus.h"
#include "harness/cli/options.h"
#include "harness/error.h"
#include "harness/report/bench.h"
#include "harness/report/console.h"
#include "harness/report/formats.h"
#include "harness/report/text.h"
#include "harness/timer/yardstick.h"

namespace branchsmith::cli {
namespace {

using bench::MoreRuns;
using bench::Outcome;

constexpr double kBenchSeconds = 210;
// What `git bisect run` takes for a commit that cannot be tested.
constexpr int kSkipCommit = 125;

std::vector<Script> BenchScripts(const Options& options) {
  const bool is_suite = options.paths.empty();
  std::vector<Script> scripts = FindScripts(
      is_suite ? std::vector<std::string>{check::SuiteFolder()} : options.paths, options.out);
  for (Script& script : scripts)
    script.name = is_suite ? "suite/" + script.path.filename().string() : Displayed(script.path);
  return scripts;
}

std::string ProcessorName() {
  std::ifstream info("/proc/cpuinfo");
  std::string name;
  // Clouds give many CPU generations one name, so add the model. A blank line ends the first core.
  for (std::string line; std::getline(info, line) && !line.empty();) {
    const bool names_it = line.starts_with("model") || line.starts_with("CPU part");
    const std::string value = line.substr(std::min(line.size(), line.find(':') + 2));
    if (names_it) name = name.empty() ? value : fmt::format("{}, model {}", value, name);
  }
  return name.empty() ? "unknown" : name;
}

// The processor, the threads, the date, and the commit of the working folder if it has one.
pool::Facts MachineInfo() {
  const char* const threads = std::getenv("OMP_NUM_THREADS");
  pool::Facts facts = {{"processor", ProcessorName()},
                       {"yardstick", timer::kYardstickName},
                       {"threads", threads == nullptr ? "1" : threads},
                       {"date", fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)))}};
  pool::Process git({"sh", "-c", "git describe --always --dirty --exclude='*' >&3"}, {},
                    "/dev/null");
  if (const std::optional<std::string> commit = git.ReadLine()) facts["commit"] = *commit;
  return facts;
}

class Bencher {
 public:
  explicit Bencher(const Options& options)
      : options_(options),
        console_(options.json),
        known_(KnownOf(options)),
        scripts_(BenchScripts(options)),
        arguments_(options.paths.empty() ? std::vector{options.device} : options.script_arguments) {
    results_.rules = {.threshold = options.threshold / 100,
                      .by_yardstick = !options.against.empty()};
    if (!options.save.empty()) bench::RefuseToOverwrite(options.save);
    if (!options.compare.empty()) ReadBaseline();
    sides_.push_back({SetupOf(options)});
    if (options.against.empty() && options.against_backend.empty()) return;
    pool::Setup& other = sides_.emplace_back(sides_.front()).setup;
    if (!options.against.empty()) other.python = options.against;
    if (!options.against_backend.empty())
      other.pipeline = protocol::Pipeline::Parse(options.against_backend);
  }

  int Run() {
    for (bench::Side& side : sides_) CheckFirst(side);
    const double seconds = options_.seconds.value_or(kBenchSeconds);
    // Rounds side by side would slow each other down, and a script may pick any of the GPUs.
    const bool uses_gpu = std::ranges::any_of(checked_.cases, &triage::Case::uses_gpu);
    Measure({.scripts = scripts_,
             .arguments = arguments_,
             .timeout = options_.timeout.value_or(kScriptTimeout),
             .jobs = uses_gpu ? 1 : options_.jobs,
             .more_runs = [&](std::size_t script) { return MoreRunsOf(script); },
             .has_time = [&] { return stopwatch_.Seconds() < seconds; },
             .on_round =
                 [&](int rounds) {
                   console_.Progress(stopwatch_.Seconds() / seconds,
                                     report::Counted(rounds, "round"));
                 },
             .notify = console_.Notifier()},
            sides_);
    results_.now = sides_.front().measurement;
    results_.before = Before();
    if (Compares()) results_.comparison = Compare(results_.before, results_.now, results_.rules);
    Report();
    return ExitStatus();
  }

 private:
  [[nodiscard]] bool Compares() const { return !options_.compare.empty() || sides_.size() > 1; }

  [[nodiscard]] const bench::Measurement& Before() const {
    return sides_.size() > 1 ? sides_.back().measurement : results_.before;
  }

  void ReadBaseline() {
    const bench::Measurement& before = results_.before = bench::LoadBaseline(options_.compare);
    bench::Measurement named;
    for (const Script& script : scripts_) named.scripts.push_back({script.name});
    const auto is_new = [&](const Script& each) { return !before.Find(each.name, named); };
    if (std::ranges::all_of(scripts_, is_new)) {
      throw Error(fmt::format("{} is about other scripts, such as {}", options_.compare,
                              before.scripts.front().name));
    }
  }

  // Compares each script with eager first, since timing a wrong result is pointless.
  void CheckFirst(bench::Side& side) {
    const check::CheckSettings settings{.arguments = arguments_,
                                        .pipeline = side.setup.pipeline,
                                        .timeout = options_.timeout.value_or(kScriptTimeout),
                                        .out = options_.out,
                                        .known = known_};
    std::vector<triage::Case> cases(scripts_.size());
    std::atomic<std::size_t> next = 0;
    pool::Facts& facts = side.measurement.environment = pool::OnWorkers(
        std::min<int>(options_.jobs, std::ssize(scripts_)), side.setup, console_.Notifier(),
        [&](pool::Worker& worker, const auto& should_stop) {
          worker.Use(side.setup.device);
          for (std::size_t i = next++; i < scripts_.size() && !should_stop(); i = next++)
            cases[i] = check::Check(scripts_[i], settings, worker);
        });
    facts.merge(MachineInfo());
    facts["device"] = side.setup.device;
    facts["arguments"] = Dump(arguments_);
    facts.try_emplace("gpus", "none");
    std::set<std::string> backends;
    for (const triage::Case& checked : cases) {
      const bool is_wrong = std::ranges::any_of(checked.findings, &triage::Finding::fails);
      const std::string why = is_wrong ? "it differs from eager" : checked.why;
      if (!why.empty()) console_.Print(report::CaseText(checked));
      side.measurement.scripts.push_back({checked.path, why});
      backends.insert(checked.backends.begin(), checked.backends.end());
      std::ranges::copy(checked.findings, std::back_inserter(checked_.findings));
    }
    side.backends.assign(backends.begin(), backends.end());
    if (&side == &sides_.front()) checked_.cases = std::move(cases);
  }

  [[nodiscard]] MoreRuns MoreRunsOf(std::size_t index) const {
    const bench::Measurement& now = sides_.front().measurement;
    const bench::Script& script = now.scripts[index];
    if (Compares()) return RunsToCompare(script, Before(), now, results_.rules);
    return options_.save.empty() ? MoreRuns::kNone : RunsToSave(script, results_.rules);
  }

  void Report() {
    console_.Print(report::BenchText(results_));
    report::AddToGithubSummary(report::BenchMarkdown(results_));
    if (options_.json) {
      checked_.environment = results_.now.environment;
      checked_.seconds = stopwatch_.Seconds();
      Json json = report::JsonOf(checked_);
      json.update(report::BenchJson(results_));
      report::PrintJson(json);
    }
    // Bisecting visits commits out of their order.
    try {
      if (!options_.bisect) AddToHistory(results_.now, options_.out);
    } catch (const Error& error) {
      console_.Notice(fmt::format("nothing is added to the history: {}", error.what()));
    }
    if (!options_.save.empty() && results_.now.IsWhole()) {
      SaveBaseline(results_.now, options_.save);
      console_.Notice("wrote the baseline; after a change, run with --compare " + options_.save);
    } else if (!options_.save.empty()) {
      console_.Notice(options_.save + " is not written, since a script has no result");
    }
    if (!options_.markdown.empty()) WriteFile(options_.markdown, report::BenchMarkdown(results_));
    if (!options_.junit.empty()) WriteFile(options_.junit, report::BenchJunit(results_));
    if (!options_.benchmark_json.empty())
      WriteFile(options_.benchmark_json, report::GoogleBenchmarkJson(results_.now));
  }

  [[nodiscard]] int ExitStatus() const {
    const std::optional<bench::Comparison>& comparison = results_.comparison;
    if (comparison && comparison->CountOf(Outcome::kWorse) > 0) return 1;
    const bool has_result = results_.now.IsWhole() && results_.before.IsWhole() &&
                            (!comparison || !comparison->rows.empty());
    if (!options_.bisect) return has_result ? 0 : 2;
    if (comparison->is_foreign) return kEndBisection;
    return has_result && comparison->CountOf(Outcome::kInconclusive) == 0 ? 0 : kSkipCommit;
  }

  const Options& options_;
  report::Console console_;
  triage::KnownList known_;
  Stopwatch stopwatch_;
  std::vector<Script> scripts_;
  std::vector<std::string> arguments_;  // the suite's scripts take their device
  std::vector<bench::Side> sides_;
  triage::Results checked_;
  report::BenchResults results_;
};

}  // namespace

int RunBench(const Options& options) {
  if (options.bisect && options.compare.empty() && options.against.empty() &&
      options.against_backend.empty())
    throw Error("--bisect needs --compare, --against or --against-backend");
  Bencher bencher(options);
  try {
    return bencher.Run();
  } catch (const Error& error) {
    // At this commit, torch or the backend may be broken.
    if (!options.bisect) throw;
    report::Console(options.json).Notice(error.what());
    return kSkipCommit;
  }
}

}  // namespace branchsmith::cli
