// `--scheduler`: each shard runs on a Dask worker, a slice of its time after another, and its
// file travels to and fro with the task. A worker that dies costs one slice.
#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <random>
#include <ranges>
#include <utility>

#include "harness/cli/contract_draft.h"
#include "harness/cli/options.h"
#include "harness/error.h"
#include "harness/failed_writes.h"
#include "harness/fuzz/shard.h"
#include "harness/protocol/contracts.h"
#include "harness/records.h"
#include "harness/report/console.h"
#include "harness/report/text.h"
#include "harness/store/history.h"
#include "harness/toml.h"

namespace branchsmith::cli {
namespace {

constexpr double kSliceSeconds = 600;

class Cluster {
 public:
  explicit Cluster(const Options& options)
      : options_(options),
        console_(options.json),
        known_(KnownOf(options)),
        search_(SearchOf(options)),
        seed_(options.is_sweep ? 0 : options.seed.value_or(std::random_device()())),
        baseline_(options.is_sweep ? SweepBaselineOf(options) : std::nullopt) {
    if (!options.is_sweep) PolicyOf(options);
    const store::History history = History();
    for (const store::Entry& entry : history.entries) {
      if (!entry.is_fixed) announced_.insert(entry.finding.id);
    }
    if (!options.seed && !history.runs.empty() && !history.runs.back().is_finished)
      seed_ = history.runs.back().seed;
    if (options.known.empty()) return;
    // The workers do not have its scripts.
    Json list = ReadToml(options.known);
    for (Json& bug : list["bugs"]) bug.erase("script");
    if (list["bugs"].is_null()) list.erase("bugs");
    known_text_ = TomlOf(list);
  }

  int Run() && {
    pool::Process client({options_.python, PackageFolder() / "cluster.py", options_.scheduler}, {},
                         scratch_.path() / "stderr");
    const std::uint64_t threads = Receive(client).at("threads");
    const std::uint64_t count = std::min(options_.has_jobs ? options_.jobs : threads,
                                         options_.runs.value_or(threads + options_.jobs));
    console_.Notice(options_.is_sweep
                        ? fmt::format("sweeping {} shards", count)
                        : fmt::format("fuzzing {} shards with seed {}", count, seed_));
    // A number of runs is not cut into slices.
    const double longest =
        options_.is_sweep ? std::numeric_limits<double>::infinity() : kDefaultFuzzSeconds;
    left_.assign(count, options_.seconds.value_or(options_.runs ? 0 : longest));
    for (std::size_t shard = 0; shard < count; ++shard) Submit(client, shard);
    bool is_interrupted = false;
    for (std::size_t running = count; running > 0;) {
      try {
        const std::size_t shard = Gather(Receive(client));
        if (left_[shard] > 0 && !is_interrupted) {
          Submit(client, shard);
        } else {
          --running;
        }
      } catch (const Interrupted&) {
        if (std::exchange(is_interrupted, true)) break;
        console_.Notice("gathering the shards; Ctrl-C again gives them up");
        pool::ForgetInterrupt();
        client.WriteLine(Dump({{"stop", true}}));
      }
    }
    store::History history = History();
    const std::string of_these = fmt::format("-of-{}", count);
    std::erase_if(history.runs, [&](const store::Run& run) {
      return run.seed != seed_ || !run.shard.ends_with(of_these);
    });
    history.KeepOnly(search_);  // drops the programs of the erased runs
    triage::Results results = history.Results(options_.out, known_);
    results.is_unfinished = results.is_unfinished || is_interrupted;
    results.counts["shards"] = count;
    results.seconds = 0;
    return options_.is_sweep ? FinishSweep(options_, baseline_, results, console_)
                             : console_.Finish(results);
  }

 private:
  [[nodiscard]] store::History History() const {
    store::History history(options_.out, unstored_);
    history.KeepOnly(search_);
    return history;
  }

  [[nodiscard]] fuzz::Shard ShardAt(std::size_t index) const { return {index + 1, left_.size()}; }

  Json Receive(pool::Process& client) const {
    const std::optional<std::string> line = client.ReadLine();
    if (!line) throw Error("the Dask client died: " + ReadFile(scratch_.path() / "stderr"));
    Json message = Json::parse(*line);
    if (message.contains("error")) throw Error(message["error"].get<std::string>());
    return message;
  }

  [[nodiscard]] std::vector<std::string> Arguments(std::size_t shard, double seconds) const {
    std::vector<std::string> arguments = {options_.is_sweep ? "sweep" : "fuzz", "--jobs=1"};
    const auto add = [&](const char* flag, const auto& value) {
      const std::string text = fmt::format("{}", value);
      if (!text.empty()) arguments.push_back(fmt::format("{}={}", flag, text));
    };
    add("--shard", fmt::format("{}/{}", shard + 1, left_.size()));
    if (!options_.is_sweep) add("--seed", seed_);
    add("--backend", options_.pipeline.text);
    add("--device", options_.device);
    for (const auto& [flag, names] : {std::pair("--focus", options_.focus),
                                      {"--without", options_.without},
                                      {"--operators", options_.operators},
                                      {"--dtypes", options_.dtypes},
                                      {"--fail-on", options_.fail_on}}) {
      for (const std::string& name : names) add(flag, name);
    }
    if (seconds > 0) add("--time", seconds);
    if (options_.runs) add("--runs", *options_.runs);
    if (options_.memory) add("--memory", *options_.memory);
    if (options_.timeout) add("--timeout", *options_.timeout);
    if (options_.guided) arguments.emplace_back(*options_.guided ? "--guided" : "--unguided");
    if (options_.no_triage) arguments.emplace_back("--no-triage");
    return arguments;
  }

  // The workers do not have the project's file.
  [[nodiscard]] std::string SettingsText() const {
    const std::string& name = options_.pipeline.target.name;
    return ContractText(name, StatedClauses(name, protocol::ContractSource::kProject));
  }

  void Submit(const pool::Process& client, std::size_t shard) {
    const double seconds = options_.runs ? left_[shard] : std::min(left_[shard], kSliceSeconds);
    left_[shard] -= seconds;
    // Send every shard's findings along, so that this one does not reduce the same bugs again.
    const std::string name = ShardAt(shard).Name();
    const fs::path own = store::ShardFile(options_.out, name);
    const fs::path sent = store::ShardFile(scratch_.path(), name);
    std::vector<store::Row> rows = store::ReadCampaign(options_.out);
    std::erase_if(rows, [](const store::Row& row) { return row.kind != "finding"; });
    store::AddRows(sent, rows);
    if (fs::exists(own)) store::AddRows(sent, store::ReadRows(own));
    client.WriteLine(Dump({{"shard", shard},
                           {"file", sent},
                           {"known", known_text_},
                           {"settings", SettingsText()},
                           {"arguments", Arguments(shard, seconds)}}));
  }

  std::size_t Gather(const Json& done) {
    const std::size_t shard = done.at("shard");
    const std::string name = ShardAt(shard).Name();
    const std::vector<store::Row> rows = store::ReadRows(store::ShardFile(scratch_.path(), name));
    if (!TryWriting([&] { store::Absorb(options_.out, name, rows); })) {
      unstored_.insert(unstored_.end(), rows.begin(), rows.end());
      left_[shard] = 0;  // Its next slice would start from the file, and repeat this one.
    }
    if (done.contains("failure"))
      throw Error(
          fmt::format("shard {} failed: {}", shard + 1, done["failure"].get<std::string>()));
    const store::History history = History();
    const auto runs = std::views::reverse(history.runs);
    const auto latest = std::ranges::find(runs, name, &store::Run::shard);
    if (options_.is_sweep && (latest == runs.end() || !latest->has_more_to_do)) left_[shard] = 0;
    const triage::Results results = history.Results(options_.out, known_);
    for (const triage::Finding& finding : results.findings) {
      if (announced_.insert(finding.id).second) console_.Print(report::FindingText(finding) + "\n");
    }
    return shard;
  }

  const Options& options_;
  report::Console console_;
  triage::KnownList known_;
  std::string known_text_;
  std::string search_;
  std::uint64_t seed_;
  std::optional<sweep::Baseline> baseline_;
  Scratch scratch_;
  std::vector<double> left_;  // seconds, for each shard
  std::set<std::string> announced_;
  std::vector<store::Row> unstored_;
};

}  // namespace

int RunOnCluster(const Options& options) { return Cluster(options).Run(); }

}  // namespace branchsmith::cli
