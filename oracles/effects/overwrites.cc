#include "oracles/effects/overwrites.h"

namespace branchsmith::oracles {

std::optional<Evidence> FindOverwrite(const std::vector<EarlierResult>& eager,
                                      const std::vector<EarlierResult>& compiled) {
  for (const EarlierResult& expected : eager) {
    for (const EarlierResult& actual : compiled) {
      if (actual.event != expected.event || actual.access != expected.access) continue;
      if (actual.changed == expected.changed) continue;
      return Evidence{
          .oracle = "effects",
          .title = actual.changed ? "an earlier result is overwritten by a later call"
                                  : "an earlier result misses a later call's write",
          .path = expected.access + " of call " + std::to_string(expected.event + 1),
          .eager = expected.changed ? "changes" : "keeps its values",
          .compiled = actual.changed ? "changes" : "keeps its values",
          .probe = {
              .expression = "watched", .watch_event = expected.event, .watch = expected.access}};
    }
  }
  return std::nullopt;
}

}  // namespace branchsmith::oracles
