#include "harness/triage/trial/second_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

namespace branchsmith::triage {
namespace {

using protocol::Status;

constexpr std::size_t kMostNudgedEvents = 16;
constexpr auto kDrawReadings = std::to_array<oracles::DrawReading>({
    {.is_on = true},
    {.is_on = true, .mirrors_masks = true},
    {.is_on = true, .skips_extra = true},
    {.is_on = true, .mirrors_masks = true, .skips_extra = true},
    {.is_on = true, .mirrors_masks = true, .mirrors_others = true},
    {.is_on = true, .mirrors_others = true},
});

std::vector<oracles::Nudge> NudgesFor(const oracles::WantedNudges& wanted) {
  std::vector<oracles::Nudge> nudges;
  for (int shift = 0; shift < oracles::kShifts && wanted.first_shifted >= 0; ++shift)
    nudges.push_back({.shift = shift, .first_event = wanted.first_shifted});
  for (int flip = 0; flip < wanted.flips; ++flip)
    nudges.push_back({.flip = flip, .first_event = wanted.event});
  return nudges;
}

// A nudged run may well fail, since the script gets other values. What it has written still counts.
void RunNudged(protocol::JudgeRequest& request, const oracles::WantedNudges& wanted,
               pool::Worker& worker) {
  for (const oracles::Nudge& nudge : NudgesFor(wanted)) {
    const fs::path output = worker.folder() / fmt::format("nudged-{}", request.nudged_files.size());
    fs::remove(output);
    worker.Run(protocol::NudgeRequest{.run = request.run,
                                      .trace = request.trace,
                                      .candidates = request.candidates,
                                      .promises = request.promises,
                                      .seed = request.seed,
                                      .nudge = nudge,
                                      .reading = request.reading,
                                      .output = output});
    request.nudged_files.push_back(output);
  }
  request.nudged_events.push_back(wanted.event);
}

bool IsClean(const oracles::Judgement& judgement) {
  return judgement.findings.empty() && judgement.inconclusive.empty() && judgement.parted_at < 0;
}

}  // namespace

oracles::Judgement RunJudge(protocol::JudgeRequest request, pool::Worker& worker) {
  protocol::ScriptReply reply = worker.Run(request);
  while (reply.IsDone() && reply.judgement.wanted.event >= 0) {
    if (request.nudged_events.size() == kMostNudgedEvents) {
      reply.judgement.GiveUp("too many calls depend on values that rounding can change");
      break;
    }
    RunNudged(request, reply.judgement.wanted, worker);
    reply = worker.Run(request);
  }
  // Some programs cannot run under a dispatch mode, or need more memory than there is.
  if (!reply.IsDone() || reply.judgement.halt == oracles::Halt::kEagerRunsEndDifferently) {
    request.has_bounds = false;
    reply = worker.Run(request);
  }
  if (!reply.IsDone())
    reply.judgement.GiveUp(WhyUnfinished(reply, "second eager run", request.run.timeout));
  return reply.judgement;
}

DrawsJudged JudgeWithBackendsDraws(protocol::JudgeRequest request, bool is_pinned,
                                   pool::Worker& worker) {
  std::optional<oracles::Judgement> by_range;
  std::optional<oracles::Judgement> furthest;
  bool is_always_wrong = true;
  int proven_at = -1;  // the last event at which a proven reading is wrong
  int earliest = std::numeric_limits<int>::max();
  std::vector<oracles::DrawReading> readings(kDrawReadings.begin(), kDrawReadings.end());
  if (request.run.has_own_generator)
    readings.insert(readings.begin(), {.is_on = true, .drops_as_torch = true});
  for (const oracles::DrawReading& reading : readings) {
    if (is_pinned && reading.skips_extra) continue;
    request.reading = reading;
    request.reading.is_pinned = is_pinned;
    oracles::Judgement taken = RunJudge(request, worker);
    if (IsClean(taken)) return {std::move(taken)};
    is_always_wrong = is_always_wrong && !taken.findings.empty();
    // A result that is wrong only for other numbers than eager's would show the user no difference.
    const auto rank = [](const oracles::Judgement& of) {
      const oracles::Evidence& first = of.findings.front();
      return std::tuple(first.event, first.eager != first.compiled, of.is_reading_proven);
    };
    if (is_always_wrong && taken.is_reading_proven)
      proven_at = std::max(proven_at, taken.findings.front().event);
    if (is_always_wrong && (!furthest || rank(taken) > rank(*furthest))) furthest = taken;
    if (is_always_wrong) earliest = std::min(earliest, taken.findings.front().event);
    if (by_range) continue;
    request.reading = {.is_pinned = is_pinned};
    by_range = RunJudge(request, worker);
    if (!by_range->findings.empty()) return {*std::move(by_range)};
  }
  // A call that other readings get wrong proves its own, too.
  const auto is_proven = [&](const oracles::Evidence& first) {
    return proven_at == first.event || (first.site.IsBackward() && earliest == first.event - 1);
  };
  if (is_always_wrong && (is_pinned || is_proven(furthest->findings.front())))
    return {*std::move(furthest)};
  return {by_range.value(), /*is_by_range=*/true};
}

std::string WhyUnfinished(const protocol::Ending& ending, const char* run, double timeout) {
  switch (ending.status) {
    case Status::kHung:
      return fmt::format("the {} takes longer than {:g} s; see --timeout", run, timeout);
    case Status::kKilled:
      return fmt::format("the {} is killed, as when memory runs out", run);
    case Status::kCrashed:
      return fmt::format("the {} ends abruptly with {}", run, ending.how);
    default:
      return fmt::format("the {} could not be observed: {}", run, ending.how);
  }
}

}  // namespace branchsmith::triage
