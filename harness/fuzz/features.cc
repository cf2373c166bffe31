#include "harness/fuzz/features.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "generators/strings.h"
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

// The first function that a line of C++ calls, with its template's arguments and no variable's
// name.
std::string CalleeIn(std::string_view line) {
  const std::string_view before = line.substr(0, line.find('('));
  if (before.size() == line.size() || generators::Has(before, "[")) return "";
  const std::string_view name = before.substr(before.rfind(' ', before.find('<')) + 1);
  return std::string(name.starts_with("tmp") ? name.substr(std::min(name.find('.'), name.size()))
                                             : name);
}

// Each function that a kernel calls, in a main loop, in a tail or outside both.
std::set<std::string> KindsOfKernel(std::string_view source) {
  std::set<std::string> kinds;
  const std::string threads = generators::Has(source, "omp parallel") ? "threads " : "";
  std::string loop;
  std::size_t margin_of_loop = 0;
  for (const std::string_view line : generators::Split(source, '\n')) {
    const std::size_t margin = line.find_first_not_of(' ');
    if (generators::Has(line, "LIKELY")) {
      loop = generators::Has(line, "UNLIKELY") ? "tail " : "main ";
      margin_of_loop = margin;
    } else if (margin == margin_of_loop && line.ends_with('}')) {
      loop.clear();
    }
    kinds.insert(threads + loop + CalleeIn(line));
  }
  return kinds;
}

}  // namespace

Features FeaturesOf(const protocol::CompareReply& compiled, const protocol::LowerReply& lowered) {
  std::set<std::uint32_t> features;
  const auto add = [&](std::size_t hash) { features.insert(hash % engine::kCounters); };
  std::ranges::for_each(compiled.lines, add);
  const std::hash<std::string> hash;
  for (const std::string& name : lowered.reached) add(hash(name));
  for (const std::string& kernel : lowered.kernels) {
    for (const std::string& kind : KindsOfKernel(kernel)) add(hash(kind));
  }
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
