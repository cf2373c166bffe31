#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <limits>
#include <mutex>
#include <random>

#include "harness/campaign/campaign.h"
#include "harness/cli/options.h"
#include "harness/error.h"
#include "harness/report/console.h"
#include "harness/report/text.h"

namespace branchsmith::cli {

int RunFuzz(const Options& options) {
  using Clock = std::chrono::steady_clock;
  constexpr double kDefaultSeconds = 60;
  constexpr double kProgramTimeout = 20;
  const campaign::FuzzSettings settings{
      .seed = options.seed.value_or(std::random_device()()),
      .backend = options.backend.empty() ? "eager" : options.backend,
      .timeout = options.timeout.value_or(kProgramTimeout),
      .triages = !options.no_triage,
      .out = options.out};
  const std::uint64_t runs = options.runs.value_or(std::numeric_limits<std::uint64_t>::max());
  const double seconds = options.seconds.value_or(
      options.runs ? std::numeric_limits<double>::infinity() : kDefaultSeconds);

  report::Console console(options.json);
  campaign::Campaign campaign(settings, [&](const triage::Finding& finding) {
    console.Print(report::FindingText(finding) + "\n");
  });
  std::once_flag is_started;
  Clock::time_point start;
  const auto elapsed = [&] { return std::chrono::duration<double>(Clock::now() - start).count(); };
  std::atomic<std::uint64_t> next = 0;
  const auto job = [&](pool::Worker& worker, const std::function<bool()>& should_stop) {
    // Setting up, which can include building the extension, is not part of the search.
    std::call_once(is_started, [&] {
      console.Notice(
          fmt::format("fuzzing the backend {} with seed {}", settings.backend, settings.seed));
      start = Clock::now();
    });
    try {
      for (std::uint64_t index = 0;
           elapsed() < seconds && !should_stop() && (index = next++) < runs;) {
        campaign.RunProgram(index, worker);
        const double share_of_runs = static_cast<double>(index + 1) / static_cast<double>(runs);
        console.Progress(std::max(elapsed() / seconds, share_of_runs), campaign.Tally());
      }
    } catch (const Interrupted&) {
      return;  // What was found so far is still reported.
    }
  };
  const pool::Facts facts = pool::OnWorkers(
      static_cast<int>(std::min<std::uint64_t>(options.jobs, runs)), options.python,
      settings.backend, [&](const auto& line) { console.Notice(line); }, job);
  triage::Results results = campaign.Results();
  results.environment = facts;
  results.environment["seed"] = std::to_string(settings.seed);
  return console.Finish(results);
}

}  // namespace branchsmith::cli
