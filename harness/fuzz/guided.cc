#include "harness/fuzz/guided.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <unordered_set>

#include "generators/generate.h"
#include "generators/ir/encoding.h"
#include "generators/mutate/mutate.h"
#include "generators/strings.h"
#include "harness/engine/protocol.h"
#include "harness/error.h"
#include "harness/failed_writes.h"

namespace branchsmith::fuzz {
namespace {

using generators::Program;
using Parents = std::pair<Program, std::optional<Program>>;  // the second is a donor

constexpr double kYieldWindow = 50;

fs::path Engine() { return PackageFolder() / "bin" / "branchsmith-engine"; }

class GuidedJob {
 public:
  GuidedJob(Campaign& campaign, SearchCorpus& corpus, generators::Policy policy,
            const generators::Probe& probe, pool::Worker& worker)
      : campaign_(campaign),
        corpus_(corpus),
        worker_(worker),
        policy_(std::move(policy)),
        probe_(probe),
        environment_(fmt::format("{} {}", worker.facts(), policy_.device)),
        batch_(campaign.settings(), worker, "rare") {}

  void Run(const std::function<bool()>& goes_on) {
    fs::path programs = corpus_.Programs();
    // libFuzzer does not start without a folder.
    if (!TryWriting([&] { fs::create_directories(programs); })) {
      programs = worker_.folder() / "programs";
      fs::create_directories(programs);
    }
    const fs::path log = worker_.folder() / "engine.log";
    generators::Rng rng(campaign_.settings().seed,
                        std::hash<std::string>()(log.parent_path().filename()));
    pool::Process engine(
        {Engine(), programs, fmt::format("-seed={}", rng.Within({1, 1 << 30})),
         fmt::format("-max_len={}", engine::kLongestInput), "-mutate_depth=1", "-reduce_inputs=0",
         "-timeout=0", "-rss_limit_mb=0", "-report_slow_units=1000000", "-verbosity=0",
         "-artifact_prefix=" + (worker_.folder() / "").string()},
        {}, log);
    while (const std::optional<std::string> line = engine.ReadLine()) {
      const std::vector<std::string_view> fields = generators::Split(*line, '\t');
      const std::optional<Program> program = Usable(fields.at(1));
      const std::optional<Features> known = fields[0] == "run" ? Known(program) : std::nullopt;
      // Never stop between making a program and running it.
      if (!known && !made_ && batch_.IsEmpty() && !goes_on()) return;
      if (fields[0] == "mutate") {
        if (program)
          offered_.emplace_back(*program, fields.size() > 2 ? Usable(fields[2]) : std::nullopt);
        if (batch_.IsEmpty()) Fill(goes_on);
        made_ = batch_.Take();
        engine.WriteLine(Encode(made_->program));
        continue;
      }
      const Features features = known ? *known : Execute(*program);
      seen_.insert(features.begin(), features.end());
      engine.WriteLine(fmt::format("{}", fmt::join(features, " ")));
    }
    throw Error("libFuzzer stopped: " + ReadFile(log));
  }

 private:
  [[nodiscard]] std::optional<Program> Usable(std::string_view input) const {
    try {
      Program program = generators::Decode(input);
      if (made_ || Obeys(program, policy_)) return program;
    } catch (const generators::DecodeError&) {  // NOLINT(bugprone-empty-catch)
      // libFuzzer starts from an empty input, and the user has been told of damaged files.
    }
    return std::nullopt;
  }

  // The features of an input that need not be run.
  std::optional<Features> Known(const std::optional<Program>& program) {
    // libFuzzer gives up if its first inputs have none.
    if (!program) return Features{0};
    if (made_) return std::nullopt;
    const std::string input = Encode(*program);
    if (std::optional<Features> stored = corpus_.Recall(input, environment_)) return stored;
    return corpus_.Claim(input) ? std::nullopt : std::optional(Features{0});
  }

  // libFuzzer offers one parent for each program that it gets, so a batch has those offered during
  // the last.
  void Fill(const std::function<bool()>& goes_on) {
    policy_.damping = campaign_.Damped();
    do {
      const std::uint64_t index = campaign_.NextIndex();
      generators::Rng rng(campaign_.settings().seed, index);
      // While fresh programs keep reaching something new, nothing is gained by staying near old
      // ones.
      const int fresh_percent =
          std::max(policy_.fresh_percent,
                   static_cast<int>((policy_.dense_percent > 0 ? 90 : 200) * fresh_yield_));
      const bool is_fresh = offered_.empty() || rng.Percent(fresh_percent);
      const auto evolve = [&](const Parents& parents) {
        return Evolve(parents.first, parents.second ? &*parents.second : nullptr, rng, policy_,
                      probe_);
      };
      batch_.Add(
          {.program = (is_fresh ? Generate(rng, policy_, probe_) : evolve(offered_.back())).program,
           .index = index,
           .is_fresh = is_fresh,
           .patches = campaign_.Neutralisers()});
      if (!offered_.empty()) offered_.pop_back();
    } while (!batch_.IsFull() && goes_on());
    offered_.clear();
  }

  Features Execute(const Program& program) {
    const bool made = made_.has_value();
    if (!made) {
      Batch alone(campaign_.settings(), worker_, "rare");
      alone.Add({program, campaign_.NextIndex()});
      made_ = alone.Take();
    }
    const Prepared prepared = *std::exchange(made_, std::nullopt);
    const triage::Trial trial = campaign_.Run(prepared, "rare", worker_);
    // A program that differs is not kept, since its mutants would show the same difference.
    const bool agrees = trial.Agrees();
    const Features features = agrees ? FeaturesOf(trial.compiled, prepared.lowered) : Features();
    const bool is_kept =
        std::ranges::any_of(features, [&](std::uint32_t each) { return !seen_.contains(each); });
    if (made && prepared.is_fresh && agrees)
      fresh_yield_ += ((is_kept ? 1 : 0) - fresh_yield_) / kYieldWindow;
    // A stored program that differs is run again by every search, until it no longer does.
    if (is_kept || (agrees && !made)) corpus_.Remember(Encode(program), environment_, features);
    return features;
  }

  Campaign& campaign_;
  SearchCorpus& corpus_;
  pool::Worker& worker_;
  generators::Policy policy_;
  const generators::Probe& probe_;
  std::string environment_;
  Batch batch_;
  std::vector<Parents> offered_;
  std::optional<Prepared> made_;            // the program that libFuzzer is about to run
  double fresh_yield_ = 1;                  // the share of recent fresh programs that were kept
  std::unordered_set<std::uint32_t> seen_;  // by this job's libFuzzer
};

}  // namespace

bool CanGuide() { return fs::exists(Engine()); }

void SearchGuided(Campaign& campaign, SearchCorpus& corpus, const generators::Policy& policy,
                  const generators::Probe& probe, pool::Worker& worker,
                  const std::function<bool()>& goes_on) {
  GuidedJob(campaign, corpus, policy, probe, worker).Run(goes_on);
}

}  // namespace branchsmith::fuzz
