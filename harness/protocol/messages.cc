#include "harness/protocol/messages.h"

#include <fmt/format.h>

#include "harness/error.h"
#include "harness/limits.h"
#include "harness/records.h"

namespace branchsmith::pool {
namespace {

// Each node but the first comes after its parent.
bool HasSoundTree(const Reply& reply) {
  int index = 0;
  for (const SyntaxNode& node : reply.nodes) {
    const bool has_owner = index == 0 ? node.parent == -1 : node.parent >= 0 && node.parent < index;
    if (!has_owner) return false;
    ++index;
  }
  return true;
}

}  // namespace

std::string Encode(const Request& request) { return Dump(ToJson(request)); }

Reply DecodeReply(std::string_view line) {
  try {
    auto reply = FromJson<Reply>(Json::parse(Shallow(line, "a worker's message")));
    if (!HasSoundTree(reply)) throw Error("a worker's syntax tree is out of order");
    return reply;
  } catch (const Json::exception& error) {
    throw Error(fmt::format("a worker's message is damaged: {}", error.what()));
  }
}

}  // namespace branchsmith::pool
