#include "harness/fuzz/features.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "harness/engine/protocol.h"
#include "harness/triage/findings/cause.h"

namespace branchsmith::fuzz {
namespace {

// "tensor 'x' size mismatch at index 0" is one kind, whatever the tensor.
std::string KindOfMessage(std::string_view text) {
  constexpr std::size_t kLetters = 40;
  return triage::WithoutNames(text.substr(0, text.find('.'))).substr(0, kLetters);
}

// A guard that is an expression is about one program's names; only its check is of interest.
std::string KindOfGuard(std::string_view guard) {
  if (guard.starts_with("tensor ")) return KindOfMessage(guard);
  const std::size_t call = guard.find('(');
  return call == std::string_view::npos ? "" : KindOfMessage(guard.substr(0, call));
}

}  // namespace

Features FeaturesOf(const protocol::CompareReply& compiled) {
  std::set<std::uint32_t> features;
  const auto add = [&](std::size_t hash) { features.insert(hash % engine::kCounters); };
  std::ranges::for_each(compiled.lines, add);
  for (const oracles::Frame& frame : compiled.frames) {
    const std::string place = fmt::format("{} {}", frame.resume, frame.outermost);
    const auto add_kind = [&](const std::string& kind) {
      add(std::hash<std::string>()(place + kind));
    };
    add_kind(fmt::format("{} {} {}", NameOf(frame.outcome), frame.recompile,
                         KindOfMessage(frame.reason)));
    for (const std::string& guard : frame.failed_guards) add_kind(KindOfGuard(guard));
  }
  return {features.begin(), features.end()};
}

}  // namespace branchsmith::fuzz
