// Copies of the files that a script writes, which a cut-down script may leave half written.
#pragma once

#include <string>
#include <vector>

#include "harness/files.h"

namespace branchsmith::triage {

class KeptFiles {
 public:
  // Those of the paths that are files now.
  explicit KeptFiles(const std::vector<std::string>& paths);
  KeptFiles(const KeptFiles&) = delete;
  KeptFiles& operator=(const KeptFiles&) = delete;
  ~KeptFiles() { Restore(); }

  // Puts back each that has been written to or removed since.
  void Restore() noexcept;

 private:
  struct Kept {
    fs::path file;
    fs::path copy;
    fs::file_time_type written;
  };

  Scratch scratch_;
  std::vector<Kept> kept_;
};

}  // namespace branchsmith::triage
