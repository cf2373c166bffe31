#include "oracles/breaks/breaks.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <string_view>

#include "oracles/oracle.h"

namespace branchsmith::oracles {
namespace {

// Operators that capture may add or drop: they make constants, wrap and unwrap Python numbers, and
// rebuild views. Only arithmetic and in-place writes must run equally often on both sides.
bool IsCounted(std::string_view name) {
  static constexpr auto kArithmetic = std::to_array<std::string_view>(
      {"add",   "sub",   "mul",  "div",  "neg", "abs",  "relu", "maximum", "minimum", "clamp",
       "where", "floor", "ceil", "sign", "sum", "amax", "amin", "matmul",  "linear",  "cumsum"});
  name.remove_prefix(name.rfind(':') + 1);
  if (name.ends_with('_')) name.remove_suffix(1);
  return std::ranges::count(kArithmetic, name) > 0;
}

std::string Summary(const std::vector<Frame>& frames) {
  int graphs = 0;
  for (const Frame& frame : frames) graphs += frame.graphs;
  const auto count = [&](FrameOutcome outcome) {
    return std::to_string(std::ranges::count(frames, outcome, &Frame::outcome));
  };
  return std::to_string(graphs) + " graphs, " + count(FrameOutcome::kBreak) + " breaks, " +
         std::to_string(std::ranges::count(frames, true, &Frame::resume)) + " resume frames, " +
         count(FrameOutcome::kFallback) + " fallbacks";
}

}  // namespace

std::optional<Evidence> FindUnexpectedBreak(const std::string& script,
                                            const std::vector<MarkReached>& marks,
                                            const std::vector<Frame>& frames) {
  std::map<int, int> allowed;
  for (const MarkReached& mark : marks) allowed[mark.event] += mark.frames;
  std::map<int, int> seen;
  for (const Frame& frame : frames) {
    if (!frame.Interrupted()) continue;
    const auto place =
        std::ranges::find(frame.stack.rbegin(), frame.stack.rend(), script, &SourceLine::file);
    if (place == frame.stack.rend()) continue;
    Evidence evidence{.oracle = kBreaks, .event = frame.event, .site = frame.site};
    const bool marked = std::ranges::any_of(marks, [&](const MarkReached& mark) {
      return mark.event == frame.event && mark.line == place->line;
    });
    if (!marked) {
      evidence.title = "graph break where none is expected: " + frame.reason;
      evidence.path = "line " + std::to_string(place->line);
      evidence.eager = "reaches no mark at `" + place->text + "`";
      evidence.compiled = NameOf(frame.outcome) + ": " + frame.reason;
      evidence.probe = {.expression = "breaks.count(" + std::to_string(place->line) + ")",
                        .limit = 0};
      return evidence;
    }
    if (++seen[frame.event] > allowed[frame.event]) {
      evidence.title = "more graph breaks than the marks reached allow";
      evidence.eager = "allows " + std::to_string(allowed[frame.event]);
      evidence.compiled = "at least " + std::to_string(seen[frame.event]);
      evidence.probe = {.expression = "len(breaks)", .limit = allowed[frame.event]};
      return evidence;
    }
  }
  return std::nullopt;
}

std::optional<Evidence> FindMiscountedOperation(const std::vector<OperationCount>& eager,
                                                const std::vector<OperationCount>& compiled) {
  std::map<std::string, std::array<std::int64_t, 2>> counts;
  for (const OperationCount& operation : eager) counts[operation.name][0] = operation.count;
  for (const OperationCount& operation : compiled) counts[operation.name][1] = operation.count;
  for (const auto& [name, count] : counts) {
    if (count[0] == count[1] || !IsCounted(name)) continue;
    return Evidence{.oracle = kBreaks,
                    .title = count[1] < count[0] ? "an operation is lost"
                                                 : "an operation runs more often than in eager",
                    .path = name,
                    .eager = "runs " + std::to_string(count[0]),
                    .compiled = "runs " + std::to_string(count[1]),
                    .probe = {.expression = "operations.count('" + name + "')"}};
  }
  return std::nullopt;
}

std::optional<Evidence> FindUnsteadyCapture(const std::vector<Frame>& first,
                                            const std::vector<Frame>& second) {
  if (Summary(first) == Summary(second)) return std::nullopt;
  return Evidence{.oracle = kBreaks,
                  .title = "two cold runs capture differently",
                  .compiled = Summary(first) + "; then " + Summary(second)};
}

const OracleRegistration kBreaksOracle(
    {.name = kBreaks,
     .concern = Concern::kBreaks,
     .judge_event =
         [](const EventPair& pair) {
           const bool counts =
               pair.is_marked && pair.promises.is_exact && pair.compiled.raised.type.empty();
           const auto found =
               counts ? FindMiscountedOperation(pair.eager.operations, pair.compiled.operations)
                      : std::nullopt;
           return found ? std::vector{*found} : std::vector<Evidence>();
         },
     .judge_run =
         [](const RunPair& pair) {
           return pair.is_marked ? FindUnexpectedBreak(pair.script, pair.marks, pair.frames)
                                 : std::nullopt;
         }});

}  // namespace branchsmith::oracles
