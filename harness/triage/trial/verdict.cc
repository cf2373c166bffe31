// What a trial that has been run amounts to.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <set>
#include <tuple>
#include <utility>

#include "harness/triage/trial/notebook.h"
#include "harness/triage/trial/trial.h"

namespace branchsmith::triage {
namespace {

using oracles::Evidence;
using oracles::Halt;
using protocol::Status;

constexpr const char* kLacksInput =
    "it reads stdin, which is empty unless you give a file with `< FILE`";

// The call that an event is or follows, and whether it is a backward pass.
std::pair<int, bool> CallAt(const protocol::RecordReply& eager, int event) {
  const auto& backward = eager.backward_events;
  const auto passes = std::ranges::upper_bound(backward, event) - backward.begin();
  return {event + 1 - static_cast<int>(passes), std::ranges::binary_search(backward, event)};
}

bool IsRefused(const protocol::ScriptRun& run, const oracles::Frame& frame) {
  const auto events = run.refused.find(frame.site.process);
  return events != run.refused.end() && std::ranges::count(events->second, frame.event) > 0;
}

// The name of a compiled function none of whose results was compared; empty if there is none.
std::string FindUncomparedFunction(const oracles::Judgement& judgement) {
  for (const oracles::CallCount& count : judgement.calls) {
    if (std::ranges::count(judgement.uncompared_calls, count.function,
                           &oracles::UncomparedCall::function) >= count.calls) {
      return count.function;
    }
  }
  return {};
}

// To two digits.
double RoundedUp(double resolution) {
  if (resolution <= 0) return resolution;
  const double unit = std::pow(10, std::floor(std::log10(resolution)) - 1);
  return std::stod(fmt::format("{:.1e}", std::ceil(resolution / unit) * unit));
}

std::string EagerFailure(const protocol::RecordReply& eager) {
  const std::string place =
      eager.error_site.line > 0
          ? fmt::format(" at {}:{}", Displayed(eager.error_site.file), eager.error_site.line)
          : "";
  const std::string cell = CellOf(eager.error_site, eager.source);
  return fmt::format("fails eagerly{}{}: {}: {}{}", place, cell.empty() ? "" : " in " + cell,
                     eager.raised.type, eager.raised.message,
                     eager.lacked_input ? std::string("; ") + kLacksInput : "");
}

}  // namespace

std::string Trial::NameOfEvent(int event) const {
  const auto [call, is_backward] = CallAt(eager, event);
  return oracles::CallName(call, is_backward);
}

bool Trial::Shows(const Evidence& evidence) const {
  return std::ranges::any_of(judgement.findings, [&](const Evidence& found) {
    return found.event == evidence.event && found.title == evidence.title;
  });
}

bool Trial::Passes(int event) const {
  if (!judgement.findings.empty()) return judgement.findings.front().event > event;
  return judgement.inconclusive.empty() && compiled.IsDone() && eager.raised.type.empty();
}

Case Trial::Summary() const {
  Case summary{.calls = eager.calls,
               .graphs = graphs,
               .explained = judgement.explained,
               .not_compared = judgement.not_compared,
               .backend_work = compiled.backend_work,
               .backends = eager.backends,
               .uses_gpu = eager.uses_gpu};
  for (const oracles::CallCount& count : judgement.calls) summary.compared_calls += count.calls;
  const bool has_lost_calls = eager.processes > 0 && summary.compared_calls != eager.calls;
  for (oracles::Explanation& explanation : summary.explained)
    std::tie(explanation.call, explanation.is_backward) = CallAt(eager, explanation.event);
  std::ranges::copy(eager.unobserved, std::back_inserter(summary.not_compared));
  summary.compared_calls -=
      static_cast<int>(judgement.uncompared_calls.size()) + eager.refused_calls;
  summary.resolution = RoundedUp(judgement.resolution);
  if (compiled.uses_aten) summary.backends.emplace_back("aot_eager");
  if (compiled.uses_inductor) summary.backends.emplace_back("inductor");
  summary.notes = eager.notes;
  if (eager.lacked_input && eager.raised.type.empty()) summary.notes.emplace_back(kLacksInput);
  std::set<std::string> at_limit;
  for (const oracles::Frame& frame : compiled.frames) {
    if (frame.outcome == oracles::FrameOutcome::kFailed && judgement.findings.empty() &&
        !IsRefused(settings.run, frame) && judgement.inconclusive.empty()) {
      const std::string omission = frame.name + ", which failed to compile";
      if (std::ranges::count(summary.not_compared, omission) == 0)
        summary.not_compared.push_back(omission);
    }
    if (frame.outcome != oracles::FrameOutcome::kLimit || !at_limit.insert(frame.name).second)
      continue;
    summary.notes.push_back(
        fmt::format("{} hit the recompile limit in call {}: from then on new inputs run eagerly{}",
                    frame.name, frame.site.CallAt(frame.event),
                    frame.failed_guards.empty() ? "" : "; guard: " + frame.failed_guards.front()));
  }
  const auto conclude = [&](Verdict verdict, std::string why) {
    summary.verdict = verdict;
    summary.why = std::move(why);
  };
  if (!judgement.findings.empty()) {
    conclude(Verdict::kDiffer, "");
  } else if (eager.status == Status::kCrashed && eager.exit_status != 0) {
    conclude(Verdict::kInvalid, judgement.inconclusive);
  } else if (!eager.raised.type.empty() && eager.obstacle.inconclusive.empty()) {
    conclude(Verdict::kInvalid, EagerFailure(eager));
  } else if (!judgement.inconclusive.empty()) {
    conclude(Verdict::kInconclusive, judgement.inconclusive);
    if (judgement.halt == Halt::kDeclined)
      summary.declined = judgement.declined.empty() ? kNoReason : judgement.declined;
  } else if (!eager.unobserved.empty()) {
    conclude(Verdict::kInconclusive,
             "there is nothing to compare with " + eager.unobserved.front());
  } else if (!eager.ignored_error.empty()) {
    conclude(Verdict::kInconclusive, "one of its processes fails eagerly: " + eager.ignored_error);
  } else if (eager.refused_calls > 0 && eager.refused_calls == eager.calls) {
    conclude(Verdict::kInconclusive, "every call is refused, so no result could be compared");
  } else if (has_lost_calls) {
    conclude(Verdict::kInconclusive, "its processes make other calls when it is compiled");
  } else if (compiled.frames.empty() && compiled.exported == 0 && settings.eager_events.empty()) {
    conclude(Verdict::kNotCompiled,
             eager.calls == 0 ? "it never calls compiled code" : "Dynamo never tried a frame");
  } else if (const std::string name = FindUncomparedFunction(judgement); !name.empty()) {
    conclude(Verdict::kInconclusive, "no result of " + name + " could be compared");
  } else if (compiled.backend_work.HasOnlyFallenBack()) {
    conclude(Verdict::kInconclusive, "the backend ran none of the graphs itself");
  } else if (!self_test_warning.empty()) {
    conclude(Verdict::kInconclusive, "no difference was seen, but " + self_test_warning);
  } else if (settings.eager_events.empty() && judgement.explained.empty() &&
             !compiled.frames.empty() && settings.run.refused.empty() &&
             std::ranges::count(compiled.frames, oracles::FrameOutcome::kFailed,
                                &oracles::Frame::outcome) == std::ssize(compiled.frames)) {
    conclude(Verdict::kInconclusive,
             "every frame failed to compile, and the errors were suppressed");
  } else if (graphs == 0 && settings.eager_events.empty()) {
    summary.notes.emplace_back(kNoGraphs);
  }
  return summary;
}

}  // namespace branchsmith::triage
