#include "oracles/guards/guards.h"

#include <algorithm>
#include <cctype>
#include <string>

#include "oracles/oracle.h"

namespace branchsmith::oracles {
namespace {

constexpr std::size_t kShownGuards = 8;

// A guard on something that the snapshot does not hold proves nothing about identical calls.
bool WatchesUnseenState(const Frame& frame, const std::string& guard) {
  const auto has = [&](const char* text) { return guard.find(text) != std::string::npos; };
  const bool library_state = has("__import_") || has("GLOBAL_STATE");
  const bool dynamo_hint = has("_dynamo_");
  const bool lifetime = has("deallocated");
  // What an uncompiled callee returned, such as the time, may differ between identical calls.
  const bool value_from_break = !frame.outermost && (has(" == ") || has("mismatch"));
  return library_state || dynamo_hint || lifetime || value_from_break;
}

std::string LeadingName(const std::string& text) {
  return {text.begin(), std::ranges::find_if(text, [](unsigned char c) {
            return std::isalnum(c) == 0 && c != '_';
          })};
}

}  // namespace

std::optional<Evidence> FindNeedlessRecompile(const std::vector<Frame>& frames) {
  for (const Frame& frame : frames) {
    if (frame.repeat_of < 0 || !frame.recompile) continue;
    const auto unseen = [&](const std::string& guard) { return WatchesUnseenState(frame, guard); };
    if (frame.failed_guards.empty() || std::ranges::any_of(frame.failed_guards, unseen)) continue;
    return Evidence{
        .oracle = kGuards,
        .title = "an identical call recompiles",
        .event = frame.event,
        .site = frame.site,
        .eager = "same arguments and state as call " + std::to_string(frame.repeat_of + 1),
        .compiled = "recompiles " + frame.name,
        .guards = frame.failed_guards,
        .probe = {.expression = "recompiles", .limit = 0}};
  }
  return std::nullopt;
}

bool MayHaveReusedCode(const std::vector<Frame>& frames, int event) {
  if (std::ranges::none_of(frames, [&](const Frame& frame) { return frame.event < event; })) {
    return false;
  }
  // A call that was compiled afresh in one piece ran nothing older.
  const auto first = std::ranges::find(frames, event, &Frame::event);
  return first == frames.end() || !first->outermost || first->Interrupted();
}

Evidence AsStaleCode(Evidence difference, const std::vector<Frame>& frames) {
  difference.oracle = kGuards;
  difference.title = "stale code is reused: " + difference.title;
  for (const Frame& frame : frames) {
    if (frame.event >= difference.event) break;
    for (const std::string& guard : frame.guards) {
      const bool involved = std::ranges::any_of(difference.changes, [&](const std::string& change) {
        return guard.find("['" + LeadingName(change) + "']") != std::string::npos;
      });
      if (involved && difference.guards.size() < kShownGuards &&
          std::ranges::count(difference.guards, guard) == 0) {
        difference.guards.push_back(guard);
      }
    }
  }
  return difference;
}

const OracleRegistration kGuardsOracle({.name = kGuards,
                                        .concern = Concern::kGuards,
                                        .judge_run = [](const RunPair& pair) {
                                          return FindNeedlessRecompile(pair.frames);
                                        }});

}  // namespace branchsmith::oracles
