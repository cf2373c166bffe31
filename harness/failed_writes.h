// A command whose files cannot be written still has a verdict to print. So it goes on, and the
// failure is reported when it ends. Thread-safe.
#pragma once

#include <functional>
#include <string>

namespace branchsmith {

// Returns false if `write` throws WriteError or an error of std::filesystem.
bool TryWriting(const std::function<void()>& write);

// The message of the first such error in this process. Empty if there was none.
std::string FirstFailedWrite();

}  // namespace branchsmith
