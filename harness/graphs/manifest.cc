#include "harness/graphs/manifest.h"

#include <fmt/format.h>

#include "harness/report/text.h"

namespace branchsmith::graphs {
namespace {

std::vector<std::string> OperatorsOf(const Graph& graph) {
  std::vector<std::string> operators;
  for (const protocol::GraphNode& node : graph.exported.nodes) {
    if (node.kind == "call" && !node.label.starts_with('[')) operators.push_back(node.label);
  }
  return operators;
}

Json FrameJson(const Frame& frame) {
  const oracles::Frame& captured = frame.captured;
  Json json = {{"function", captured.name},
               {"resumes", captured.resume},
               {"parent", frame.place.parent < 0 ? Json() : Json(frame.place.parent)},
               {"file", frame.place.file},
               {"line", frame.place.first_line},
               {"call", captured.event + 1},
               {"explored", captured.site.variant},
               {"outcome", NameOf(captured.outcome)},
               {"reason", captured.reason},
               {"stack", ToJson(captured.stack)},
               {"guards", captured.guards},
               {"failed_guards", captured.failed_guards},
               {"graphs", Json::array()},
               {"submodules", Json::array()}};
  for (const Graph& graph : frame.graphs) {
    json["graphs"].push_back({{"file", graph.name + ".py"},
                              {"picture", graph.name + ".svg"},
                              {"kind", graph.exported.kind},
                              {"operators", OperatorsOf(graph)},
                              {"reproduces", graph.trouble.empty()},
                              {"why", graph.trouble}});
  }
  for (const Graph& submodule : frame.submodules) {
    const protocol::Submodule& part = submodule.exported.part;
    json["submodules"].push_back({{"file", "submodules/" + submodule.name + ".py"},
                                  {"supported", part.fallback.empty()},
                                  {"reason", part.reason},
                                  {"operators", part.operators},
                                  {"why", submodule.trouble}});
  }
  return json;
}

class Tree {
 public:
  Tree(const Survey& survey, bool has_all_guards)
      : survey_(survey), has_all_guards_(has_all_guards) {}

  std::string Text() && {
    AddChildren(-1, 0);
    Line(0, "");
    Line(0, survey_.gaps.empty() ? "Everything was captured." : "Not captured:");
    for (const Gap& gap : survey_.gaps) Line(1, GapText(gap));
    for (const std::string& note : survey_.notes) Line(0, "note: " + note);
    return std::move(text_);
  }

 private:
  static std::string GapText(const Gap& gap) {
    const std::vector<int> lines = gap.lines.empty() ? std::vector{gap.line, gap.line} : gap.lines;
    const std::string place = fmt::format("{}:{}{}", Displayed(gap.file), lines[0],
                                          lines[1] > lines[0] ? fmt::format("-{}", lines[1]) : "");
    if (gap.kind == "break")
      return fmt::format("break      {}: `{}`: {}", place, gap.source, gap.reason);
    const std::string source =
        gap.kind == "eager" && !gap.source.empty() ? " `" + gap.source + "`" : "";
    return fmt::format("{:<10} {}: {} (line {}{})", gap.kind, place, gap.reason, gap.line, source);
  }

  void Line(int depth, const std::string& line) {
    text_ += std::string(2 * static_cast<std::size_t>(depth), ' ') + report::Printable(line) + "\n";
  }

  void AddChildren(int parent, int depth) {
    for (int index = parent + 1; index < std::ssize(survey_.frames); ++index) {
      const Frame& frame = survey_.frames[index];
      if (frame.place.parent != parent) continue;
      AddFrame(frame, depth);
      AddChildren(index, depth + 1);
    }
  }

  void AddFrame(const Frame& frame, int depth) {
    const oracles::Frame& captured = frame.captured;
    const std::string& variant = captured.site.variant;
    Line(depth,
         fmt::format("{}{} at {}:{}, {}", captured.resume ? "resume " : "", captured.name,
                     Displayed(frame.place.file), frame.place.first_line,
                     variant.empty() ? fmt::format("call {}", captured.site.CallAt(captured.event))
                                     : "explored with " + variant));
    const auto row = [&](const char* label, const std::string& value) {
      Line(depth + 1, fmt::format("| {:<9} {}", label, value));
    };
    if (captured.recompile && !captured.failed_guards.empty())
      row("recompile", captured.failed_guards.front());
    for (const Graph& graph : frame.graphs) {
      row("graph", fmt::format("{}.py, {}{}", graph.name,
                               report::Counted(OperatorsOf(graph).size(), "operator"),
                               graph.trouble.empty() ? "" : "; " + graph.trouble));
    }
    for (const Graph& submodule : frame.submodules) {
      const protocol::Submodule& part = submodule.exported.part;
      row("submodule", fmt::format("{}.py: {}{}{}", submodule.name, report::Listed(part.operators),
                                   part.reason.empty() ? "" : " (cut: " + part.reason + ")",
                                   submodule.trouble.empty() ? "" : "; " + submodule.trouble));
    }
    for (const std::string& guard : has_all_guards_ ? captured.guards : std::vector<std::string>())
      row("guard", guard);
    if (!has_all_guards_ && !captured.guards.empty())
      row("guards", std::to_string(captured.guards.size()));
    if (captured.outcome == oracles::FrameOutcome::kWhole ||
        captured.outcome == oracles::FrameOutcome::kEmpty)
      return;
    const std::string place =
        captured.stack.empty()
            ? ""
            : fmt::format("line {} `{}`: ", captured.stack.back().line, captured.stack.back().text);
    row(captured.outcome == oracles::FrameOutcome::kBreak ? "break" : "eager",
        place + (captured.reason.empty() ? NameOf(captured.outcome) : captured.reason));
  }

  const Survey& survey_;
  bool has_all_guards_;
  std::string text_;
};

}  // namespace

Json ManifestOf(const Survey& survey, const Settings& settings) {
  Json frames = Json::array();
  for (const Frame& frame : survey.frames) frames.push_back(FrameJson(frame));
  return {{"format", 1},
          {"script", settings.run.script},
          {"ir", settings.ir},
          {"backend", settings.pipeline.text},
          {"complete", survey.is_complete},
          {"frames", frames},
          {"not_captured", ToJson(survey.gaps)},
          {"notes", survey.notes}};
}

std::string ManifestText(const Survey& survey, bool has_all_guards) {
  return Tree(survey, has_all_guards).Text();
}

}  // namespace branchsmith::graphs
