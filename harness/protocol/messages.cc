#include "harness/protocol/messages.h"

#include "harness/limits.h"

namespace branchsmith::protocol {

Answer DecodeAnswer(std::string_view line) {
  try {
    Json json = Json::parse(Shallow(line, "a worker's message"));
    return {FromJson<Ending>(json), std::move(json["replies"])};
  } catch (const Json::exception& error) {
    throw Error(std::string("a worker's message is damaged: ") + error.what());
  }
}

}  // namespace branchsmith::protocol
