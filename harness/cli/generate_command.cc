#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <mutex>

#include "generators/build/printer.h"
#include "generators/generate.h"
#include "harness/cli/options.h"
#include "harness/error.h"
#include "harness/fuzz/catalogue.h"
#include "harness/fuzz/clauses.h"
#include "harness/fuzz/presentation.h"
#include "harness/fuzz/runner.h"
#include "harness/records.h"
#include "harness/report/console.h"
#include "harness/report/text.h"

namespace branchsmith::cli {

int RunGenerate(const Options& options) {
  const std::string backend = options.pipeline.text.empty() ? "eager" : options.pipeline.text;
  if (!options.pipeline.IsInTorch() || backend.find_first_of(":(") != std::string::npos) {
    throw Error("a standalone program needs a registered backend; give " + backend +
                " to check or fuzz");
  }
  const std::uint64_t seed = options.seed.value_or(0);
  const std::uint64_t count = options.runs.value_or(0);
  report::Console console(options.json);
  generators::Policy policy = PolicyOf(options);
  std::once_flag has_catalogue;
  std::atomic<std::uint64_t> next = 0;
  std::atomic<int> probes = 0;
  std::atomic<int> discarded = 0;
  const auto job = [&](pool::Worker& worker, const std::function<bool()>& should_stop) {
    std::call_once(has_catalogue, [&] {
      policy = fuzz::WithCatalogue(WithinContract(policy, options), worker, console.Notifier());
    });
    const generators::Probe probe = fuzz::ProbeOn(worker);
    for (std::uint64_t index = next++; index < count && !should_stop(); index = next++) {
      const generators::Generated made = Generate({seed, index}, policy, probe);
      probes += made.probes;
      discarded += made.discarded;
      WriteFile(
          fs::path(options.out) / fuzz::FileNameOf(seed, index),
          Print(fuzz::WithinContract(made.program, options.pipeline), {backend, policy.device})
              .source);
      console.Progress(static_cast<double>(index + 1) / static_cast<double>(count),
                       fmt::format("{} of {} programs", index + 1, count));
    }
  };
  pool::OnWorkers(static_cast<int>(std::min<std::uint64_t>(options.jobs, count)), SetupOf(options),
                  console.Notifier(), job);
  console.Print(fmt::format("wrote {} programs to {}\n", count, report::Printable(options.out)));
  if (!options.json) return 0;
  const Json stats = {{"programs", count},           {"graphs", 0},
                      {"triton_kernels", 0},         {"cubins", 0},
                      {"eager_runs", probes.load()}, {"discarded_drafts", discarded.load()}};
  report::PrintJson(
      {{"format", 1}, {"cases", Json::array()}, {"findings", Json::array()}, {"stats", stats}});
  return 0;
}

}  // namespace branchsmith::cli
