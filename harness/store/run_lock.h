// Tells a run that is still going from one that was interrupted, which the records cannot.
#pragma once

#include <string>

#include "harness/files.h"

namespace branchsmith::store {

// Lasts until it is destroyed or the process dies. Where locks do not work, IsRunning is false.
class RunLock {
 public:
  RunLock(const fs::path& out, const std::string& run);
  RunLock(const RunLock&) = delete;
  RunLock& operator=(const RunLock&) = delete;
  ~RunLock();

 private:
  int file_;
};

bool IsRunning(const fs::path& out, const std::string& run);

}  // namespace branchsmith::store
