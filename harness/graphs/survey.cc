#include "harness/graphs/survey.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "harness/error.h"
#include "harness/report/text.h"
#include "harness/triage/trial/confirm.h"

namespace branchsmith::graphs {
namespace {

using triage::Verdict;

class Surveyor {
 public:
  Surveyor(const Settings& settings, pool::Worker& worker) : settings_(settings), worker_(worker) {}

  Survey Run() && {
    protocol::ScriptRun run = settings_.run;
    run.pipeline = protocol::Pipeline::Parse(settings_.ir == "aten" ? "aot_eager" : "eager");
    triage::Trials trials(worker_);
    const triage::Trial first = trials.Run({.run = run, .branches = true});
    const auto [confirmed, shown] = Confirm(trials, first);
    triage::Case& checked = survey_.checked = confirmed.Summary();
    if (checked.verdict == Verdict::kInvalid || checked.verdict == Verdict::kNotCompiled ||
        !first.eager.IsDone())
      throw Error(fmt::format("{} has no graphs: {}", Displayed(run.script), checked.why));
    if (checked.verdict != Verdict::kAgree) {
      survey_.notes.push_back(shown.empty()
                                  ? "the graphs could not be compared with eager: " + checked.why
                                  : fmt::format("with these graphs, {}; see `check --backend {}`",
                                                shown.front().title, run.pipeline.text));
    }
    outcomes_ = first.eager.outcomes;
    Collect(run);
    for (const int call : settings_.explores ? first.eager.first_calls : std::vector<int>())
      Explore(run, call);
    checked.unreached = explore::OneSided(outcomes_);
    checked.graphs = graphs_;
    ListGaps();
    return std::move(survey_);
  }

 private:
  void Explore(protocol::ScriptRun run, int call) {
    run.explore_at = call;
    const auto found = worker_.Run(protocol::SearchRequest{run, outcomes_});
    if (!found.IsDone()) Note(fmt::format("the search for inputs of call {}", call + 1), found);
    const auto is_new = [&](const explore::Outcome& outcome) {
      return std::ranges::none_of(outcomes_, [&](const explore::Outcome& seen) {
        return seen.branch == outcome.branch && seen.taken == outcome.taken;
      });
    };
    // The other variants would only have the same code compiled again.
    for (std::size_t i = 0; i < found.attempts.size(); ++i) {
      const std::vector<explore::Outcome>& outcomes = found.attempts[i].outcomes;
      if (std::ranges::none_of(outcomes, is_new)) continue;
      run.variants.push_back(found.variants[i]);
      outcomes_.insert(outcomes_.end(), outcomes.begin(), outcomes.end());
    }
    survey_.checked.explored_calls += static_cast<int>(run.variants.size());
    if (!run.variants.empty()) Collect(run);
  }

  template <class Request>
  protocol::ExportReply Export(Request request, const char* what) {
    request.keeps_guards = true;
    request.folder = worker_.folder() / fmt::format("export-{}", exports_++);
    fs::create_directories(request.folder);
    protocol::ExportReply reply = worker_.Run(request);
    if (!reply.IsDone() || !reply.raised.type.empty())
      Note(fmt::format("the run for the {}", what), reply);
    for (const std::string& note : reply.notes) Note(note);
    return reply;
  }

  void Collect(protocol::ScriptRun run) {
    const auto reply = Export(
        protocol::ExportGraphsRequest{
            .run = run, .saves_inputs = true, .in_aten = settings_.ir == "aten"},
        "graphs");
    // Up to the call that is explored, a run repeats the script's own frames.
    std::vector<int> indices;
    std::vector<int> numbers;  // of the frames' graphs
    for (std::size_t i = 0; i < reply.places.size(); ++i) {
      const bool is_repeat = reply.frames[i].event <= run.explore_at;
      indices.push_back(static_cast<int>(is_repeat ? i : survey_.frames.size()));
      numbers.push_back(is_repeat ? -1 : graphs_);
      if (is_repeat) continue;
      graphs_ += reply.frames[i].graphs;
      Frame& frame = survey_.frames.emplace_back(Frame{reply.frames[i], reply.places[i]});
      if (frame.place.parent >= 0) frame.place.parent = indices[frame.place.parent];
    }
    const auto is_new = [&](const protocol::ExportedGraph& graph) {
      return graph.frame < std::ssize(numbers) && numbers[graph.frame] >= 0;
    };
    for (const protocol::ExportedGraph& graph : reply.graphs) {
      if (!is_new(graph)) continue;
      const std::string name = fmt::format("graph{}{}", numbers[graph.frame] + 1,
                                           graph.kind == "backward" ? "_backward" : "");
      survey_.frames[indices[graph.frame]].graphs.push_back({name, graph, graph.trouble});
    }
    if (settings_.pipeline.text.empty()) return;
    run.pipeline = settings_.pipeline;
    const protocol::ExportSubmodulesRequest split{.run = run,
                                                  .saves_inputs = settings_.saves_inputs};
    for (protocol::ExportedGraph& graph : Export(split, "submodules").graphs) {
      if (!is_new(graph)) continue;
      graph.part.graph = numbers[graph.frame];
      survey_.frames[indices[graph.frame]].submodules.push_back(
          {triage::NameOf(graph.part, settings_.pipeline.text), graph, graph.trouble});
    }
  }

  void Note(const std::string& note) {
    survey_.is_complete = false;
    if (std::ranges::count(survey_.notes, note) == 0) survey_.notes.push_back(note);
  }

  void Note(const std::string& what, const protocol::ScriptReply& reply) {
    const std::string how = reply.IsDone() ? reply.raised.type + ": " + reply.raised.message
                                           : NameOf(reply.status) + " " + reply.how;
    Note(fmt::format("{} ended early: {}", what, how));
  }

  void ListGaps() {
    std::vector<Gap>& gaps = survey_.gaps;
    for (const auto& [frame, place, graphs, submodules] : survey_.frames) {
      if (frame.outcome == oracles::FrameOutcome::kWhole ||
          frame.outcome == oracles::FrameOutcome::kEmpty)
        continue;
      Gap gap{.kind = "eager",
              .file = place.file,
              .line = place.first_line,
              .lines = {place.first_line, place.last_line},
              .reason = frame.outcome == oracles::FrameOutcome::kLimit
                            ? "it was recompiled too often"
                        : frame.outcome == oracles::FrameOutcome::kFailed ? "it fails to compile"
                                                                          : frame.reason};
      // In a callee, the break has a frame of its own.
      const auto own = std::ranges::find(frame.stack, place.file, &oracles::SourceLine::file);
      if (own != frame.stack.end()) std::tie(gap.line, gap.source) = std::tie(own->line, own->text);
      if (frame.outcome == oracles::FrameOutcome::kBreak) {
        gap.kind = "break";
        gap.lines = {gap.line, gap.line};
      }
      gaps.push_back(std::move(gap));
    }
    for (const explore::Outcome& taken : survey_.checked.unreached) {
      gaps.push_back({"unreached", taken.file, taken.line, taken.text, taken.other_arm,
                      report::UnreachedText(taken)});
    }
    const auto key = [](const Gap& gap) {
      return std::tie(gap.file, gap.line, gap.kind, gap.lines);
    };
    std::ranges::stable_sort(gaps, {}, key);
    gaps.erase(std::ranges::unique(gaps, {}, key).begin(), gaps.end());
  }

  const Settings& settings_;
  pool::Worker& worker_;
  Survey survey_;
  std::vector<explore::Outcome> outcomes_;
  int graphs_ = 0;
  int exports_ = 0;
};

}  // namespace

Survey SurveyOf(const Settings& settings, pool::Worker& worker) {
  return Surveyor(settings, worker).Run();
}

}  // namespace branchsmith::graphs
