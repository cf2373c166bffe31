#include "oracles/ratchet.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>

#include "oracles/breaks/breaks.h"
#include "oracles/guards/guards.h"

namespace branchsmith::oracles {
namespace {

// Rounding alone can move the share by one point.
constexpr int kShareSlack = 1;

std::string InterruptionText(const Frame& frame) {
  if (frame.stack.empty()) return frame.name + ": " + frame.reason;
  const SourceLine& place = frame.stack.back();
  return place.function + ": `" + place.text + "`: " + frame.reason;
}

std::string RecompileText(const Frame& frame) {
  return frame.name + ": " +
         (frame.failed_guards.empty() ? "a guard" : frame.failed_guards.front());
}

class FunctionRatchet {
 public:
  FunctionRatchet(const std::string& name, const std::vector<Frame>& frames, Movement& movement)
      : name_(name), frames_(frames), movement_(movement) {}

  void Compare(const Profile& was, const Profile& now) {
    const std::size_t earlier_findings = movement_.worse.size();
    CompareLists(kBreaks, "graph breaks", was.breaks, now.breaks, InterruptionText);
    CompareLists(kBreaks, "fallbacks to eager", was.fallbacks, now.fallbacks, InterruptionText);
    CompareLists(kGuards, "recompiles", was.recompiles, now.recompiles, RecompileText);
    if (now.hits_recompile_limit && !was.hits_recompile_limit) {
      Worsen(kGuards, "the recompile limit is hit", "not hit", "hit");
    } else if (was.hits_recompile_limit && !now.hits_recompile_limit) {
      Improve("the recompile limit is no longer hit");
    }
    // These two follow from the rest whenever that has moved.
    const bool is_explained = movement_.worse.size() > earlier_findings;
    const auto percent = [](const Profile& of) {
      return std::to_string(of.captured_percent) + "%";
    };
    if (now.captured_percent > was.captured_percent + kShareSlack) {
      Improve(percent(now) + " of operations are captured, up from " + percent(was));
    } else if (now.captured_percent < was.captured_percent - kShareSlack && !is_explained) {
      Worsen(kBreaks, "fewer operations are captured", percent(was), percent(now));
    }
    if (now.captured_percent > was.captured_percent || is_explained) return;
    if (now.graphs > was.graphs) {
      Worsen(kBreaks, "more graphs", std::to_string(was.graphs), std::to_string(now.graphs));
    } else if (now.graphs < was.graphs && now.captured_percent == was.captured_percent) {
      Improve(std::to_string(now.graphs) + " graphs, down from " + std::to_string(was.graphs));
    }
  }

  void Lose() { Worsen(kBreaks, "a function is no longer compiled", "compiled", "not compiled"); }

 private:
  using Lines = std::vector<std::string>;

  void CompareLists(const std::string& oracle, const std::string& what, const Lines& was,
                    const Lines& now, std::string (*text_of)(const Frame&)) {
    Lines added;
    std::ranges::set_difference(now, was, std::back_inserter(added));
    if (now.size() > was.size()) {
      Evidence& evidence =
          Worsen(oracle, "more " + what, std::to_string(was.size()), std::to_string(now.size()));
      evidence.changes = added;
      const auto frame = std::ranges::find(frames_, added.front(), text_of);
      if (frame == frames_.end()) return;
      evidence.site = frame->site;
      if (frame->stack.empty() || oracle == kGuards) return;
      evidence.site.file = frame->stack.back().file;
      evidence.site.line = frame->stack.back().line;
    } else if (now.size() < was.size()) {
      Improve(std::to_string(now.size()) + " " + what + ", down from " +
              std::to_string(was.size()));
    } else if (!added.empty()) {
      movement_.notes.push_back(name_ + " has as many " + what + " as its baseline, but now " +
                                added.front());
    }
  }

  Evidence& Worsen(const std::string& oracle, const std::string& title, const std::string& was,
                   const std::string& now) {
    return movement_.worse.emplace_back(Evidence{.oracle = oracle,
                                                 .title = "worse than the baseline: " + title,
                                                 .site = {.name = name_},
                                                 .path = name_,
                                                 .eager = was,
                                                 .compiled = now});
  }

  void Improve(const std::string& how) {
    movement_.notes.push_back(name_ + " is better than its baseline: " + how +
                              "; keep that with --update-baseline");
  }

  const std::string& name_;
  const std::vector<Frame>& frames_;
  Movement& movement_;
};

}  // namespace

std::vector<Profile> Profiles(const std::vector<Frame>& frames,
                              const std::vector<FunctionTotals>& eager,
                              const std::vector<FunctionTotals>& compiled) {
  std::map<std::string, Profile> by_name;
  for (const FunctionTotals& all : eager) {
    Profile& profile = by_name[all.name];
    const auto outside = std::ranges::find(compiled, all.name, &FunctionTotals::name);
    const std::int64_t total = all.operations_outside_graphs;
    if (outside == compiled.end() || total == 0) continue;
    const std::int64_t captured =
        std::max<std::int64_t>(total - outside->operations_outside_graphs, 0);
    profile.captured_percent = static_cast<int>(100 * captured / total);
  }
  for (const Frame& frame : frames) {
    if (!frame.site.IsCall()) continue;
    Profile& profile = by_name[frame.site.name];
    profile.graphs += frame.graphs;
    if (frame.outcome == FrameOutcome::kLimit) profile.hits_recompile_limit = true;
    if (frame.recompile) profile.recompiles.push_back(RecompileText(frame));
    // A recompiled frame meets its old break again, which is not another break.
    std::vector<std::string>& list =
        frame.outcome == FrameOutcome::kBreak ? profile.breaks : profile.fallbacks;
    const std::string text = InterruptionText(frame);
    if (frame.Interrupted() && (!frame.recompile || std::ranges::count(list, text) == 0)) {
      list.push_back(text);
    }
  }
  std::vector<Profile> profiles;
  for (auto& [name, profile] : by_name) {
    profile.name = name;
    for (auto* list : {&profile.breaks, &profile.fallbacks, &profile.recompiles})
      std::ranges::sort(*list);
    profiles.push_back(std::move(profile));
  }
  return profiles;
}

Movement CompareProfiles(const std::vector<Profile>& baseline, const std::vector<Profile>& now,
                         const std::vector<Frame>& frames, bool must_keep_functions) {
  Movement movement;
  for (const Profile& profile : now) {
    const auto was = std::ranges::find(baseline, profile.name, &Profile::name);
    if (was == baseline.end()) movement.notes.push_back(profile.name + " is not in the baseline");
    const Profile clean{.graphs = profile.graphs, .captured_percent = profile.captured_percent};
    FunctionRatchet(profile.name, frames, movement)
        .Compare(was == baseline.end() ? clean : *was, profile);
  }
  for (const Profile& was : baseline) {
    if (std::ranges::count(now, was.name, &Profile::name) > 0) continue;
    if (must_keep_functions) {
      FunctionRatchet(was.name, frames, movement).Lose();
    } else {
      movement.notes.push_back(was.name + " is in the baseline, but is no longer called compiled");
    }
  }
  return movement;
}

}  // namespace branchsmith::oracles
