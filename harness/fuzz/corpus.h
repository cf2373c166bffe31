// The programs that a guided search has kept for one backend. libFuzzer writes them, one file each;
// their features are stored beside them, so that the next search starts without running them again.
#pragma once

#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "generators/ir/ir.h"
#include "harness/files.h"
#include "harness/fuzz/features.h"
#include "harness/pool/worker.h"

namespace branchsmith::fuzz {

// Thread-safe.
class SearchCorpus {
 public:
  struct Entry {
    fs::path file;
    generators::Program program;
  };

  SearchCorpus(const fs::path& out, const std::string& backend);

  [[nodiscard]] fs::path Programs() const { return folder_ / "programs"; }
  // By name. A file that is no program is named to `notify`, and left as it is.
  [[nodiscard]] std::vector<Entry> Read(const pool::Notify& notify) const;

  // Features hold only for the torch, the Python and the device that they were seen with.
  [[nodiscard]] std::optional<Features> Recall(const std::string& input,
                                               const std::string& environment) const;
  void Remember(const std::string& input, const std::string& environment, const Features& features);
  // True only the first time, so that one job runs an input whose features are unknown.
  bool Claim(const std::string& input);
  // Removes these programs and their features.
  void Drop(const std::vector<Entry>& dropped);

 private:
  [[nodiscard]] fs::path FeaturesFile(const std::string& input,
                                      const std::string& environment) const;

  fs::path folder_;
  std::mutex mutex_;
  std::set<std::string> claimed_;
};

// A small set cover: the indices of sets that together have every feature that any has.
std::vector<std::size_t> Cover(const std::vector<Features>& sets);

}  // namespace branchsmith::fuzz
