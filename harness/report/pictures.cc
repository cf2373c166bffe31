#include "harness/report/pictures.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/report/markup.h"
#include "harness/report/text.h"

namespace branchsmith::report {
namespace {

constexpr std::size_t kMostFrames = 24;

std::string Px(double value) { return fmt::format("{:.1f}", value); }

void AddLabel(Element svg, double x, double y, const char* style, const std::string& text) {
  Add(svg, "text", {{"x", Px(x)}, {"y", Px(y)}, {"class", style}}, text);
}

// 1, 2 or 5 times a power of ten, so that at most five steps reach `most`.
double TickStep(double most) {
  const double power = std::pow(10, std::floor(std::log10(most / 5)));
  for (const double factor : {1, 2, 5}) {
    if (5 * factor * power >= most) return factor * power;
  }
  return 10 * power;
}

std::string WhatFollows(const oracles::Frame& frame) {
  if (frame.outcome == oracles::FrameOutcome::kBreak) return "graph break: " + frame.reason;
  if (frame.outcome == oracles::FrameOutcome::kFallback) return "runs eagerly: " + frame.reason;
  if (frame.outcome == oracles::FrameOutcome::kLimit) return "runs eagerly: recompiled too often";
  if (frame.outcome == oracles::FrameOutcome::kFailed) return "fails to compile";
  return frame.failed_guards.empty() ? "" : "recompiled: " + frame.failed_guards.front();
}

// A figure whose vertical axis starts at 0.
struct Plot {
  static constexpr double kLeft = 56;
  static constexpr double kTop = 12;
  static constexpr double kWidth = 440;
  static constexpr double kHeight = 170;

  Plot(Element parent, const std::string& title, double highest, double rise)
      : top(std::ceil(highest / rise) * rise) {
    const Element figure = Add(parent, "figure");
    Add(figure, "figcaption", {}, title);
    svg = Add(figure, "svg", {{"viewBox", "0 0 520 210"}, {"role", "img"}, {"aria-label", title}});
    for (int tick = 0; tick <= std::lround(top / rise); ++tick) {
      Add(svg, "path",
          {{"class", "grid"}, {"d", fmt::format("M{} {}h{}", kLeft, Px(Y(tick * rise)), kWidth)}});
      AddLabel(svg, kLeft - 8, Y(tick * rise) + 4, "faint right", fmt::format("{:g}", tick * rise));
    }
  }

  static double X(double share) { return kLeft + (kWidth * share); }
  [[nodiscard]] double Y(double value) const { return kTop + (kHeight * (1 - (value / top))); }
  void AddBelow(double x, const char* style, const std::string& text) const {
    AddLabel(svg, x, kTop + kHeight + 20, style, text);
  }

  double top;
  Element svg;
};

}  // namespace

void AddTrendPlot(Element parent, const std::string& title, const std::vector<TrendPoint>& points,
                  double scale) {
  const double highest = scale * std::ranges::max(points, {}, &TrendPoint::high).high;
  const Plot plot(parent, title, highest, TickStep(highest));
  std::string curve;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const TrendPoint& point = points[i];
    const double step = 1 / static_cast<double>(points.size());
    const double x = Plot::X(step * (static_cast<double>(i) + 0.5));
    const std::string y = Px(plot.Y(scale * point.value));
    curve += fmt::format("{}{} {}", i == 0 ? 'M' : 'L', Px(x), y);
    Add(plot.svg, "path",
        {{"class", "arrow"},
         {"d", fmt::format("M{} {}V{}", Px(x), Px(plot.Y(scale * point.low)),
                           Px(plot.Y(scale * point.high)))}});
    Add(Add(plot.svg, "circle", {{"cx", Px(x)}, {"cy", y}, {"r", "4"}}), "title", {},
        point.name + ", " + point.detail);
    if (point.change.empty()) continue;
    const double between = Plot::X(step * static_cast<double>(i));
    Add(plot.svg, "path",
        {{"class", "change"},
         {"d", fmt::format("M{} {}v{}", Px(between), Plot::kTop, Plot::kHeight)}});
    AddLabel(plot.svg, between + 4, plot.Y(0) - 6, "wrong", point.change);
  }
  Add(plot.svg, "path", {{"class", "curve"}, {"d", curve}});
  plot.AddBelow(Plot::X(0), "faint", Shortened(points.front().name, 34));
  if (points.size() > 1)
    plot.AddBelow(Plot::X(1), "faint right", Shortened(points.back().name, 34));
}

void AddPlot(Element parent, const std::string& title, const std::vector<Point>& points,
             double seconds) {
  const double highest = points.empty() ? 1 : static_cast<double>(points.back().count);
  const Plot plot(parent, title, highest, std::max(TickStep(highest), 1.0));
  const double end = std::max({1.0, seconds, points.empty() ? 0 : points.back().seconds});
  const auto x = [&](double at) { return Plot::X(at / end); };
  const auto [unit, name] = end > 18000 ? std::pair(3600, "h")
                            : end > 300 ? std::pair(60, "min")
                                        : std::pair(1, "s");
  const double step = std::max(TickStep(end / unit), 1.0);
  for (int tick = 0; tick * step * unit <= end; ++tick) {
    plot.AddBelow(x(tick * step * unit), "faint middle",
                  fmt::format("{:.0f} {}", tick * step, name));
  }
  std::string path = fmt::format("M{} {}", Plot::kLeft, Px(plot.Y(0)));
  for (const Point& point : points)
    path +=
        fmt::format("H{}V{}", Px(x(point.seconds)), Px(plot.Y(static_cast<double>(point.count))));
  Add(plot.svg, "path", {{"class", "curve"}, {"d", path + "H" + Px(x(end))}});
}

void AddFrames(Element parent, const triage::Finding& finding) {
  constexpr double kRow = 58;
  constexpr double kLeft = 84;
  std::vector<oracles::Frame> frames = finding.frames;
  const int event = finding.evidence.event;
  std::erase_if(frames, [&](const auto& frame) { return event >= 0 && frame.event > event; });
  if (event >= 0 && std::ranges::count(frames, event, &oracles::Frame::event) == 0)
    frames.push_back({.event = event,
                      .name = finding.evidence.site.name,
                      .outcome = oracles::FrameOutcome::kCached});
  if (frames.empty()) return;
  const std::size_t skipped = frames.size() - std::min(frames.size(), kMostFrames);
  const double height = kRow * static_cast<double>(frames.size() - skipped);
  Add(parent, "h4", {},
      skipped > 0 ? fmt::format("The last {} frames", kMostFrames)
                  : "Graphs, breaks and resume frames");
  const Element svg = Add(
      parent, "svg", {{"class", "frames"}, {"viewBox", "0 0 960 " + Px(height)}, {"role", "img"}});

  int graph = 0;
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const oracles::Frame& frame = frames[i];
    graph += frame.graphs;
    if (i < skipped) continue;
    const double top = kRow * static_cast<double>(i - skipped) + 4;
    if (i == skipped || frames[i - 1].event != frame.event) {
      AddLabel(svg, 0, top + 25, frame.event == event ? "wrong" : "faint",
               fmt::format("call {}", frame.site.CallAt(frame.event)));
    } else {
      Add(svg, "path",
          {{"class", "arrow"}, {"d", fmt::format("M{} {}v16l-4-6m4 6l4-6", kLeft + 30, top - 17)}});
    }
    const bool diverges = frame.graphs > 0 && graph - 1 == finding.divergence.graph;
    Add(svg, "rect",
        {{"x", Px(kLeft)},
         {"y", Px(top)},
         {"width", "290"},
         {"height", "40"},
         {"rx", "6"},
         {"class", diverges || frame.outcome == oracles::FrameOutcome::kFailed ? "diverges"
                   : frame.graphs > 0                                          ? "graph"
                                                                               : "eager"}});
    AddLabel(svg, kLeft + 10, top + 17, "code",
             Shortened((frame.resume ? "resume " : "") + frame.name, 34));
    AddLabel(svg, kLeft + 10, top + 33, "faint",
             frame.outcome == oracles::FrameOutcome::kCached ? "nothing is compiled anew"
             : frame.graphs == 0
                 ? "no graph"
                 : fmt::format("graph {}{}", graph, diverges ? ", which diverges" : ""));
    AddLabel(svg, kLeft + 304, top + 17, "", Shortened(WhatFollows(frame), 84));
    if (frame.Interrupted() && !frame.stack.empty()) {
      AddLabel(
          svg, kLeft + 304, top + 33, "faint code",
          Shortened(fmt::format("line {}: {}", frame.stack.back().line, frame.stack.back().text),
                    72));
    }
  }
}

}  // namespace branchsmith::report
