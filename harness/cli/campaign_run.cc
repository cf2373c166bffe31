#include "harness/cli/campaign_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "harness/error.h"
#include "harness/failed_writes.h"
#include "harness/protocol/contracts.h"
#include "harness/report/text.h"
#include "harness/triage/trial/fallback.h"

namespace branchsmith::cli {
namespace {

using fuzz::TriageScope;

constexpr double kProgramTimeout = 20;
// Shares of a job's time for triage. The last one may overrun its share.
constexpr double kUpstreamShare = 0.1;
constexpr double kTriageShare = 0.25;
// For differences that look new, where each attempt of a reduction needs the C++ compiler. Also
// under `eager`, where a known bug is met again and again until triage switches its neutraliser on.
constexpr double kLargerTriageShare = 0.5;
// When fuzzing a backend, repeats and torch's own bugs get no triage for this long.
constexpr double kBackendsHeadStartSeconds = 60;
constexpr double kLateTriageSeconds = 20;

}  // namespace

CampaignRun::CampaignRun(const Options& options, generators::Policy policy, fuzz::Plan plan,
                         pool::Facts facts)
    : options_(options),
      console_(options.json),
      known_(KnownOf(options)),
      // A number of runs sets no limit on the time.
      has_deadline_(plan.is_sweep ? options.seconds.has_value()
                                  : !options.runs && !options.minimize && !options.works_off),
      campaign_({.pipeline = options.pipeline,
                 .policy = std::move(policy),
                 .timeout = options.timeout.value_or(kProgramTimeout),
                 .triages = !options.no_triage,
                 // A sweep's table and a number of runs are about torch as it is.
                 .neutralises_known = has_deadline_ && !plan.is_sweep,
                 .out = options.out},
                std::move(plan), known_, [this](const auto& found) { Announce(found); }),
      facts_(std::move(facts)) {}

void CampaignRun::Announce(const triage::Finding& found) {
  // If it could not be stored, this is all that there is of it.
  console_.Print(report::FindingText(found) + "\n" +
                 (found.script.empty() ? found.source + "\n" : ""));
}

triage::Results CampaignRun::OnWorkers(std::uint64_t programs, const pool::Job& job) {
  std::atomic<bool> is_interrupted = false;
  jobs_ = static_cast<int>(std::clamp<std::uint64_t>(programs, 1, options_.jobs));
  const auto with_triage = [&](pool::Worker& worker, const ShouldStop& should_stop) {
    try {
      worker.PrepareForMany(
          options_.pipeline,
          /*builds_ahead=*/options_.device == "cpu" && !options_.pipeline.HasSteps(),
          /*confirms=*/!options_.no_triage);
      std::call_once(is_begun_, [&] { Begin(worker); });
      campaign_.Recheck(worker);
      job(worker, should_stop);
      FinishTriage(worker, should_stop);
    } catch (const Interrupted&) {
      is_interrupted = true;  // What was found so far is still reported.
    }
  };
  pool::OnWorkers(jobs_, SetupOf(options_), console_.Notifier(), with_triage);
  if (!has_begun_) throw Interrupted();
  campaign_.End(!is_interrupted);
  triage::Results results = campaign_.Results();
  // Ctrl-C is one way to end a search, but it leaves a sweep with cells that have not run.
  results.is_unfinished |= is_interrupted && options_.is_sweep;
  results.environment = facts_;
  results.counts["triage_seconds"] = static_cast<std::size_t>(in_triage_ / jobs_);
  return results;
}

void CampaignRun::Begin(const pool::Worker& worker) {
  const fuzz::FuzzSettings& settings = campaign_.settings();
  facts_.insert(worker.facts().begin(), worker.facts().end());
  facts_["backend"] = settings.pipeline.text;
  facts_["seed"] = std::to_string(settings.seed);
  facts_["device"] = settings.policy.device;
  const Json contract =
      StatedClauses(settings.pipeline.target.name, protocol::ContractSource::kProject);
  if (!contract.empty()) facts_["contract_digest"] = triage::IdOf(Dump(contract));
  resumed_ = campaign_.Begin(facts_);
  has_begun_ = true;
  if (resumed_ > 0) console_.Notice(fmt::format("resuming after {} programs", resumed_));
  const std::vector<std::string> described = protocol::ProjectsBackends();
  const protocol::Target& target = settings.pipeline.target;
  if (!described.empty() && target.module.empty() &&
      std::ranges::count(described, target.name) == 0)
    console_.Notice(fmt::format("the project has contracts for {}, and none for {}",
                                report::Listed(described), target.name));
  if (facts_.contains("kernel_builds") && facts_.at("kernel_builds") != "batched")
    console_.Notice(
        "kernels cannot be built together with this torch, so the search is several times slower");
  if (!known_.Covers(facts_.at("torch"))) {
    console_.Notice(
        "the known bugs are those of the nearest versions of torch; `check --corpus` "
        "says which this one has fixed");
  }
}

void CampaignRun::FindWhoseKernelsRun(pool::Worker& worker, const generators::Support& support) {
  if (!options_.pipeline.MayFallBack()) return;
  const bool are_its_own = triage::HasOwnKernels(options_.pipeline, worker, support);
  facts_["kernels"] = are_its_own ? "own" : "torch";
  campaign_.Note("kernels", facts_["kernels"]);
  if (!are_its_own)
    console_.Notice(
        "torch's kernels run even the simplest graphs of this backend, so no fallback is reported; "
        "if it should have kernels of its own, put own_kernels = true in its contract");
}

bool CampaignRun::Triage(pool::Worker& worker, TriageScope scope) {
  campaign_.RunAgainBehindBroadFaults(worker);
  const Stopwatch stopwatch;
  const bool has_triaged = campaign_.Triage(worker, scope);
  in_triage_ += stopwatch.Seconds();
  return has_triaged;
}

TriageScope CampaignRun::AffordableScope() const {
  const double head_start = options_.pipeline.IsExact() ? 0 : kBackendsHeadStartSeconds;
  const double spent = in_triage_ / jobs_;
  const double elapsed = searching_.Seconds() - head_start;
  if (options_.no_triage || spent < kUpstreamShare * elapsed) return TriageScope::kAll;
  const double share = options_.pipeline.IsExact() ? kLargerTriageShare : kTriageShare;
  if (spent < share * elapsed) return TriageScope::kNotUpstream;
  const double most = options_.pipeline.target.builds_kernels ? kLargerTriageShare : share;
  const bool may_go_on = spent < most * searching_.Seconds() || !campaign_.Fails();
  return may_go_on ? TriageScope::kUrgent : TriageScope::kNone;
}

void CampaignRun::TriageIfDue(pool::Worker& worker) {
  // The end of a campaign may be hours away.
  if (const std::string failure = FirstFailedWrite(); !failure.empty())
    std::call_once(is_warned_, [&] { console_.Notice(failure + "; the search goes on"); });
  Triage(worker, AffordableScope());
}

void CampaignRun::FinishTriage(pool::Worker& worker, const ShouldStop& should_stop) {
  const Stopwatch late;
  const auto scope = [&] {
    if (!has_deadline_ || late.Seconds() < kLateTriageSeconds) return TriageScope::kAll;
    // Past that, it only goes on so that a difference cannot pass for lack of time.
    return campaign_.Fails() ? TriageScope::kNone : TriageScope::kCouldFail;
  };
  while (!should_stop() && Triage(worker, scope()))
    console_.Progress(1, campaign_.Tally() + "; confirming");
}

}  // namespace branchsmith::cli
