// A stored conformance table, from which a sweep may only get better.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/files.h"
#include "harness/sweep/plan.h"
#include "harness/triage/findings/table.h"

namespace branchsmith::sweep {

// Cells, such as "add on float32".
struct Comparison {
  std::vector<std::string> better;
  std::vector<std::string> unchecked;  // they agreed, and have not been run
};

class Baseline {
 public:
  // Throws Error if the file is damaged or of a newer format, or missing and `must_exist`.
  Baseline(fs::path file, bool must_exist);

  // Takes the cells of `asked` as due, so that one that agreed fails if it is no longer swept.
  // After a sweep that `is_whole`, so does one that was planned and not run.
  void Expect(Selection asked, bool is_whole);
  // From now on only cells that are worse than here fail the results.
  Comparison Judge(triage::Results& results) const;
  // Cells that were neither run nor due keep their verdicts. Throws WriteError.
  void Update(const triage::Results& results);

 private:
  [[nodiscard]] triage::CellVerdict VerdictOf(const std::string& name,
                                              const std::string& dtype) const;
  // Those that have a verdict here, were due, and have none now.
  [[nodiscard]] std::vector<triage::Cell> LostCells(const std::vector<triage::Cell>& table) const;

  fs::path file_;
  std::map<std::string, std::map<std::string, triage::CellVerdict>> verdicts_;
  std::set<std::string> broad_faults_;  // by id
  bool has_own_kernels_ = false;
  std::optional<Selection> due_;
  bool is_whole_ = false;
};

}  // namespace branchsmith::sweep
