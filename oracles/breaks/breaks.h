// The `breaks` oracle for scripts that mark where a graph break may happen. Its rules hold on
// every torch: none of them says that Dynamo must break, only where and how often it may.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "oracles/evidence.h"
#include "oracles/trace/capture.h"
#include "oracles/trace/event.h"

namespace branchsmith::oracles {

inline constexpr const char* kBreaks = "breaks";

// No break on a line of `script` whose mark the eager call did not reach, and no more breaks in a
// call than its marks allow.
std::optional<Evidence> FindUnexpectedBreak(const std::string& script,
                                            const std::vector<MarkReached>& marks,
                                            const std::vector<Frame>& frames);

// No operation lost or run twice. Only for a backend that runs graphs as they were captured.
std::optional<Evidence> FindMiscountedOperation(const std::vector<OperationCount>& eager,
                                                const std::vector<OperationCount>& compiled);

// Two cold runs of one script capture the same.
std::optional<Evidence> FindUnsteadyCapture(const std::vector<Frame>& first,
                                            const std::vector<Frame>& second);

}  // namespace branchsmith::oracles
