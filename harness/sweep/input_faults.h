// Faults in how a backend takes its inputs, such as clamping infinities or assuming an alignment.
// The plainest programs show one on the same inputs, so it says nothing about the swept operator.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "harness/fuzz/campaign.h"

namespace branchsmith::sweep {

class InputFaults {
 public:
  InputFaults(fuzz::Campaign& campaign, pool::Worker& worker)
      : campaign_(campaign), worker_(worker) {}

  // Adds a plain program for each such fault, and judges the operator again without that call, or
  // on contiguous inputs. If neither can help, the plain program takes the operator's place.
  using Judge = std::function<fuzz::Judged(fuzz::Prepared)>;
  std::vector<fuzz::Judged> Separate(std::vector<fuzz::Judged> all, const Judge& judge);
  // Drops the calls whose kind of input has shown such a fault in this dtype.
  void StepAround(generators::Program& program, const std::string& dtype) const;

 private:
  // Such as "float64 infinities". Faults with different names are different findings.
  [[nodiscard]] std::string NameOf(const std::string& dtype, generators::Inputs inputs) const;
  // A plain program that differs in the same way, if there is one.
  std::optional<fuzz::Judged> FindWitness(const fuzz::Judged& judged);
  // Judges it again on contiguous inputs if it has an error that layouts are known to cause.
  void StepAroundLayoutErrors(fuzz::Judged& judged, const Judge& judge) const;

  fuzz::Campaign& campaign_;
  pool::Worker& worker_;
  std::set<std::pair<std::string, generators::Inputs>> faulty_;
  std::set<std::string> layout_errors_;  // by title
};

}  // namespace branchsmith::sweep
