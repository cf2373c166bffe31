// Makes one reply of those that the processes of a run have given.
#include <algorithm>
#include <tuple>

#include "harness/protocol/messages.h"

namespace branchsmith::protocol {
namespace {

template <class T>
void Append(std::vector<T>& all, const std::vector<T>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

template <class T>
void AppendNew(std::vector<T>& all, const std::vector<T>& more) {
  for (const T& each : more) {
    if (std::ranges::count(all, each) == 0) all.push_back(each);
  }
}

// Of two events, of which -1 is none.
int Earlier(int a, int b) { return a < 0 || b < 0 ? std::max(a, b) : std::min(a, b); }

// A fault reaches the other ranks through collectives, and so shows first where it is.
bool ComesFirst(const oracles::Judgement& a, const oracles::Judgement& b) {
  const auto order = [](const oracles::Evidence& first) {
    return std::tuple(IsKnockOn(first), first.site.IsEnd(), first.event, first.site.rank);
  };
  return !a.findings.empty() &&
         (b.findings.empty() || order(a.findings.front()) < order(b.findings.front()));
}

void GatherJudgement(oracles::Judgement& all, const oracles::Judgement& other) {
  if (ComesFirst(other, all)) {
    all.findings = other.findings;
    all.is_reading_proven = other.is_reading_proven;
  }
  if (all.inconclusive.empty()) {
    all.GiveUp(other.inconclusive, other.halt);
    all.declined = other.declined;
  }
  for (const oracles::Explanation& explanation : other.explained) Tally(all.explained, explanation);
  AppendNew(all.not_compared, other.not_compared);
  AppendNew(all.unaligned_events, other.unaligned_events);
  Append(all.lazy_iterators, other.lazy_iterators);
  Append(all.uncompared_calls, other.uncompared_calls);
  for (const oracles::CallCount& count : other.calls) all.CountCall(count.function, count.calls);
  all.candidates += other.candidates;
  all.parted_at = Earlier(all.parted_at, other.parted_at);
  if (Earlier(all.wanted.event, other.wanted.event) != all.wanted.event) all.wanted = other.wanted;
  all.resolution = std::max(all.resolution, other.resolution);
  all.has_drawn |= other.has_drawn;
  all.has_other_draws |= other.has_other_draws;
}

}  // namespace

bool IsKnockOn(const oracles::Evidence& evidence) {
  const auto says = [&](const char* words) {
    return evidence.compiled.find(words) != std::string::npos;
  };
  return evidence.IsError() && (evidence.site.IsEnd() || says("gloo/transport") ||
                                says(" by peer") || says("NCCL communicator was aborted"));
}

void Gather(ScriptReply& all, const ScriptReply& other) {
  // A launcher only says that a rank has failed.
  if (!all.raised.type.empty() && !other.raised.type.empty() && !all.has_error_of_child) {
    std::tie(all.raised, all.error_site) = std::tie(other.raised, other.error_site);
    all.has_error_of_child = true;
  }
  if (all.raised.type.empty() && !other.raised.type.empty() && all.ignored_error.empty())
    all.ignored_error = other.raised.type + ": " + other.raised.message;
  all.refused_calls += other.refused_calls;
  if (all.calls == 0) all.backward_events = other.backward_events;
  all.calls += other.calls;
  ++all.processes;
  all.exported += other.exported;
  all.threads = std::max(all.threads, other.threads);
  AppendNew(all.backends, other.backends);
  AppendNew(all.notes, other.notes);
  all.refusals.insert(other.refusals.begin(), other.refusals.end());
  AppendNew(all.unobserved, other.unobserved);
  AppendNew(all.raising_events, other.raising_events);
  GatherJudgement(all.judgement, other.judgement);
  if (all.obstacle.inconclusive.empty()) all.obstacle = other.obstacle;
  all.backend_work += other.backend_work;
  all.uses_gpu |= other.uses_gpu;
  all.backend_takes_entropy |= other.backend_takes_entropy;
  all.preconditions.insert(other.preconditions.begin(), other.preconditions.end());
}

void Gather(RecordReply& all, const RecordReply& other) {
  Gather(static_cast<ScriptReply&>(all), other);
  Append(all.functions, other.functions);
  Append(all.outcomes, other.outcomes);
}

void Gather(CaptureReply& all, const CaptureReply& other) {
  Gather(static_cast<ScriptReply&>(all), other);
  Append(all.frames, other.frames);
  Append(all.functions, other.functions);
  all.uses_aten |= other.uses_aten;
  all.uses_inductor |= other.uses_inductor;
  all.has_filled_cache |= other.has_filled_cache;
}

}  // namespace branchsmith::protocol
