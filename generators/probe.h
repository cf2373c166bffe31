// How the generator learns what a program computes without knowing how programs are run.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace branchsmith::generators {

// One evaluation of a data-dependent condition, such as `if x.sum() > 1.5:`.
struct BranchSample {
  int line = 0;      // of the condition, counted from 1
  int call = 0;      // the outermost compiled call that reached it, counted from 0
  double value = 0;  // the left operand of the comparison
  bool taken = false;
};

struct ProbeResult {
  std::string error;                  // empty if the script ran to its end
  std::vector<BranchSample> samples;  // in the order of execution
};

// Runs a script eagerly.
using Probe = std::function<ProbeResult(const std::string& source)>;

}  // namespace branchsmith::generators
