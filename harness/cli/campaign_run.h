// What `fuzz` and `sweep` share: a campaign on several workers, and triage within its share of the
// time.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>

#include "harness/cli/options.h"
#include "harness/fuzz/campaign.h"
#include "harness/report/console.h"

namespace branchsmith::cli {

using ShouldStop = std::function<bool()>;

class CampaignRun {
 public:
  // `facts` are recorded beside those of the workers.
  CampaignRun(const Options& options, generators::Policy policy, fuzz::Plan plan,
              pool::Facts facts);

  // Runs `job` on a worker for each of `programs`, up to --jobs, and then the triage that is left.
  triage::Results OnWorkers(std::uint64_t programs, const pool::Job& job);
  // Setting up, which can include building the extension, is not part of the search.
  void StartClock() { searching_ = {}; }
  [[nodiscard]] double Seconds() const { return searching_.Seconds(); }
  // Records, and says, if the backend leaves even simple graphs within `support` to torch.
  void FindWhoseKernelsRun(pool::Worker& worker, const generators::Support& support);
  // To be called between programs.
  void TriageIfDue(pool::Worker& worker);

  fuzz::Campaign& campaign() { return campaign_; }
  report::Console& console() { return console_; }
  // How many programs it has taken over from an interrupted run.
  [[nodiscard]] std::uint64_t resumed() const { return resumed_; }

 private:
  void Announce(const triage::Finding& found);
  void Begin(const pool::Worker& worker);
  bool Triage(pool::Worker& worker, fuzz::TriageScope scope);
  [[nodiscard]] fuzz::TriageScope AffordableScope() const;
  void FinishTriage(pool::Worker& worker, const ShouldStop& should_stop);

  const Options& options_;
  report::Console console_;
  triage::KnownList known_;
  bool has_deadline_;
  fuzz::Campaign campaign_;
  pool::Facts facts_;
  bool has_begun_ = false;
  int jobs_ = 1;
  std::uint64_t resumed_ = 0;
  std::once_flag is_begun_;
  std::once_flag is_warned_;
  Stopwatch searching_;
  std::atomic<double> in_triage_ = 0;  // summed over the jobs
};

}  // namespace branchsmith::cli
