// The file that --baseline names: how each script's compiled functions were captured.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/files.h"
#include "harness/scripts.h"
#include "oracles/ratchet.h"

namespace branchsmith::check {

class Baseline {
 public:
  // Throws Error if the file is not a baseline, is of a newer format, or is missing but needed.
  Baseline(fs::path file, bool may_be_missing);

  // Relative to the file, so that it holds in any checkout and from any working folder.
  [[nodiscard]] std::string KeyOf(const Script& script) const;
  // Empty for a script that is not in it.
  [[nodiscard]] std::vector<oracles::Profile> Of(const Script& script) const;
  void Set(const Script& script, const std::vector<oracles::Profile>& functions);
  // Scripts that were not set keep their entries.
  void Save(const std::string& torch) const;

  // The version of torch that wrote it.
  [[nodiscard]] const std::string& torch() const { return torch_; }

  // Release 0.6.0 only noted a function that is no longer compiled, and its files keep that
  // meaning.
  [[nodiscard]] bool keeps_functions() const { return keeps_functions_; }

 private:
  fs::path file_;
  std::string torch_;
  bool keeps_functions_ = true;
  std::map<std::string, std::vector<oracles::Profile>> scripts_;
};

}  // namespace branchsmith::check
