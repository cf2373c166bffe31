#include "harness/reduce/event_loop.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "harness/strings.h"

namespace branchsmith::reduce {
namespace {

bool AwaitsAtTopLevel(const Node& node, std::string_view source) {
  const bool awaits =
      node.kind == "Await" || node.kind == "AsyncFor" || node.kind == "AsyncWith" ||
      (node.kind == "comprehension" && source.substr(0, node.begin).ends_with("async for "));
  return awaits && node.Scope().owner == nullptr;
}

// Any other statement may need the loop without awaiting, as `asyncio.create_task` does.
bool IsImportOrDefinition(const Node* statement) {
  return statement->kind.starts_with("Import") || statement->IsScope();
}

}  // namespace

std::string InEventLoop(const Syntax& script) {
  const std::string& source = script.source();
  const auto awaits = [&](const Node& node) { return AwaitsAtTopLevel(node, source); };
  const Node& module = script.nodes().front();
  const auto first = std::ranges::find_if_not(module.children, IsImportOrDefinition);
  if (first == module.children.end() || std::ranges::none_of(script.nodes(), awaits)) return "";
  const std::size_t begin = (*first)->begin;
  std::set<std::string> globals;
  for (const Node& node : script.nodes()) {
    if (node.binds && node.begin >= begin && &node.Scope() == &module) globals.insert(node.name);
  }
  // Python does not let a function declare a name both global and annotated.
  for (const Node& node : script.nodes()) {
    if (node.binds && node.owner->kind == "AnnAssign" && &node.Scope() == &module)
      globals.erase(node.name);
  }
  const std::string declaration =
      globals.empty() ? "" : fmt::format("global {}\n", fmt::join(globals, ", "));
  const std::string body = ReplaceAll("\n" + declaration + source.substr(begin), "\n", "\n    ");
  return fmt::format("{}async def _cells():{}\nimport asyncio\nasyncio.run(_cells())\n",
                     source.substr(0, begin), ReplaceAll(body + "\n", "\n    \n", "\n"));
}

}  // namespace branchsmith::reduce
