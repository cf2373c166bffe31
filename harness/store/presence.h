// Tells a run that is still going from one that was interrupted, which the records cannot.
#pragma once

#include <string>

#include "harness/files.h"

namespace branchsmith::store {

// Lasts until it is destroyed or the process dies. Where locks do not work, no run seems present.
class Presence {
 public:
  Presence(const fs::path& out, const std::string& run);
  Presence(const Presence&) = delete;
  Presence& operator=(const Presence&) = delete;
  ~Presence();

 private:
  int file_;
};

bool IsPresent(const fs::path& out, const std::string& run);

}  // namespace branchsmith::store
