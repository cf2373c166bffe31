// What Dynamo did during a run, and what the eager run says it had to work with.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "oracles/fields.h"
#include "oracles/trace/event.h"

namespace branchsmith::oracles {

struct SourceLine {
  std::string file;
  int line = 0;
  std::string function;
  std::string text;
  BRANCHSMITH_FIELDS(file, line, function, text)
};

enum class FrameOutcome : std::uint8_t {
  kEmpty,  // it has nothing to compile
  kWhole,
  kBreak,     // it goes on in a resume frame
  kFallback,  // it runs eagerly
  kLimit,     // it runs eagerly, having been recompiled too often
  kFailed,
  kCached,  // in a report, stands for a call that compiled nothing
};
BRANCHSMITH_NAMES(FrameOutcome, "empty", "whole", "break", "fallback", "limit", "failed", "cached")

// One attempt by Dynamo to compile one frame.
struct Frame {
  int event = 0;
  Site site;
  std::string name;
  bool outermost = false;  // the frame of the compiled function itself
  bool resume = false;
  FrameOutcome outcome = FrameOutcome::kEmpty;
  int graphs = 0;
  std::string reason;                      // for a break or a fallback
  std::vector<SourceLine> stack;           // where, outermost first, outside torch
  bool recompile = false;                  // the frame had been compiled before
  std::vector<std::string> failed_guards;  // one per earlier version of the frame
  std::vector<std::string> guards;         // of this version, on request
  int repeat_of = -1;  // an identical earlier call, if nothing has been compiled since it ended
  std::vector<std::string> traits;  // of its graph, as backends/graphs/graph_traits.py has them
  BRANCHSMITH_FIELDS(traits, event, site, name, outermost, resume, outcome, graphs, reason, stack,
                     recompile, failed_guards, guards, repeat_of)

  [[nodiscard]] bool Interrupted() const {
    return outcome == FrameOutcome::kBreak || outcome == FrameOutcome::kFallback;
  }
};

// Totals over the calls of one compiled function.
struct FunctionTotals {
  std::string name;
  int calls = 0;
  std::int64_t operations_outside_graphs = 0;  // on the eager side, all of them
  BRANCHSMITH_FIELDS(name, calls, operations_outside_graphs)
};

// The eager run reached a line marked `# may break`.
struct MarkReached {
  int event = 0;
  int line = 0;
  int frames = 0;  // summed over the visits: each enclosing frame may break once
  BRANCHSMITH_FIELDS(event, line, frames)
};

}  // namespace branchsmith::oracles
