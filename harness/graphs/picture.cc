#include "harness/graphs/picture.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <sstream>

#include "harness/report/markup.h"
#include "harness/report/text.h"

namespace branchsmith::graphs {
namespace {

using report::Add;

constexpr int kColumn = 210;
constexpr int kBoxWidth = 186;
constexpr int kRow = 72;
constexpr int kBoxHeight = 40;
constexpr int kMargin = 20;
constexpr std::size_t kLabelLength = 24;

constexpr const char* kStyle =
    "text{font:12px monospace;text-anchor:middle;fill:#1c2027}.type{fill:#5d6675}"
    "path{fill:none;stroke:#8a93a3}rect{fill:#fff}rect.call{fill:#eaf1fc;stroke:#1f5fbf}"
    "rect.placeholder,rect.get{fill:#f5f6f8;stroke:#5d6675}rect.output{fill:#e8f6ed;stroke:#"
    "1b6e3c}";

struct Cell {
  int row = 0;
  int column = 0;
};

// A node lies below its inputs, and an input of the graph right above its first use. A column stays
// free until the last use of the node in it, so that no edge runs down through a box.
std::vector<Cell> LayOut(const std::vector<protocol::GraphNode>& nodes) {
  std::vector<Cell> cells(nodes.size());
  std::vector<int> first_use(nodes.size(), static_cast<int>(nodes.size()));
  std::vector<int> last_use(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    int& row = cells[i].row;
    for (const int input : nodes[i].inputs) row = std::max(row, cells[input].row + 1);
    for (const int input : nodes[i].inputs) {
      first_use[input] = std::min(first_use[input], row);
      last_use[input] = std::max(last_use[input], row);
    }
  }
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (nodes[i].inputs.empty() && last_use[i] > 0) cells[i].row = first_use[i] - 1;
  }
  std::vector<int> order(nodes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](int i) { return std::pair(cells[i].row, nodes[i].inputs.empty()); });
  std::vector<int> free_from;  // the row, for each column
  for (const int i : order) {
    const auto is_free = [&](int from) { return from <= cells[i].row; };
    const auto below = std::ranges::find_if(
        nodes[i].inputs, [&](int input) { return is_free(free_from[cells[input].column]); });
    const int column =
        below != nodes[i].inputs.end()
            ? cells[*below].column
            : static_cast<int>(std::ranges::find_if(free_from, is_free) - free_from.begin());
    if (column == std::ssize(free_from)) free_from.push_back(0);
    cells[i].column = column;
    free_from[column] = std::max(cells[i].row + 1, last_use[i]);
  }
  return cells;
}

}  // namespace

std::string PictureOf(const std::string& title, const std::vector<protocol::GraphNode>& nodes) {
  const std::vector<Cell> cells = LayOut(nodes);
  const auto middle = [&](std::size_t i) {
    return kMargin + cells[i].column * kColumn + kBoxWidth / 2;
  };
  const auto top = [&](std::size_t i) { return kMargin + cells[i].row * kRow; };
  int width = 0;
  int height = 0;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    width = std::max(width, middle(i) + kBoxWidth / 2 + kMargin);
    height = std::max(height, top(i) + kBoxHeight + kMargin);
  }
  pugi::xml_document document;
  const report::Element svg = Add(document, "svg",
                                  {{"xmlns", "http://www.w3.org/2000/svg"},
                                   {"width", std::to_string(width)},
                                   {"height", std::to_string(height)}});
  Add(svg, "title", {}, title);
  Add(svg, "style", {}, kStyle);
  Add(svg, "rect", {{"width", "100%"}, {"height", "100%"}});
  constexpr int kGap = kRow - kBoxHeight;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    for (const int input : nodes[i].inputs) {
      Add(svg, "path",
          {{"d", fmt::format("M{0} {1}V{2}C{0} {3} {4} {3} {4} {5}", middle(input),
                             top(input) + kBoxHeight, top(i) - kGap, top(i) - kGap / 2, middle(i),
                             top(i))}});
    }
  }
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const report::Element group = Add(svg, "g");
    Add(group, "title", {}, report::Printable(nodes[i].label + " " + nodes[i].type));
    Add(group, "rect",
        {{"x", std::to_string(middle(i) - kBoxWidth / 2)},
         {"y", std::to_string(top(i))},
         {"width", std::to_string(kBoxWidth)},
         {"height", std::to_string(kBoxHeight)},
         {"rx", "6"},
         {"class", nodes[i].kind}});
    const std::string x = std::to_string(middle(i));
    Add(group, "text",
        {{"x", x}, {"y", std::to_string(top(i) + (nodes[i].type.empty() ? 24 : 17))}},
        report::Shortened(nodes[i].label, kLabelLength));
    Add(group, "text", {{"x", x}, {"y", std::to_string(top(i) + 32)}, {"class", "type"}},
        report::Shortened(nodes[i].type, kLabelLength));
  }
  std::ostringstream text;
  svg.print(text, "");
  return text.str();
}

}  // namespace branchsmith::graphs
