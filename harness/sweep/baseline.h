// A stored conformance table, from which a sweep may only get better.
#pragma once

#include <map>
#include <set>
#include <string>

#include "harness/files.h"
#include "harness/triage/findings/table.h"

namespace branchsmith::sweep {

class Baseline {
 public:
  // Throws Error if the file is damaged or of a newer format, or missing and `must_exist`.
  Baseline(fs::path file, bool must_exist);

  // From now on only cells that are worse than here fail the results. Returns the better ones.
  std::vector<std::string> Judge(triage::Results& results) const;
  // Cells that were not run keep their verdicts. Throws WriteError.
  void Update(const triage::Results& results);

 private:
  [[nodiscard]] triage::CellVerdict VerdictOf(const std::string& name,
                                              const std::string& dtype) const;

  fs::path file_;
  std::map<std::string, std::map<std::string, triage::CellVerdict>> verdicts_;
  std::set<std::string> broad_faults_;  // by id
};

}  // namespace branchsmith::sweep
