// A graph as an SVG file, from its inputs at the top to its results at the bottom.
#pragma once

#include <string>
#include <vector>

#include "harness/protocol/graph_records.h"

namespace branchsmith::graphs {

std::string PictureOf(const std::string& title, const std::vector<protocol::GraphNode>& nodes);

}  // namespace branchsmith::graphs
