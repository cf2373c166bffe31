// How the generator learns what a program computes without knowing how programs are run.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace branchsmith::generators {

// One evaluation of `__sample__(condition, value)`, which returns the value.
struct BranchSample {
  int condition = 0;
  int call = 0;  // the outermost compiled call that reached it, counted from 0
  double value = 0;
};

// One of the values that a script has passed to `__describe__`.
struct Described {
  std::string dtype;  // empty if it is no tensor
  std::vector<int> shape;
  bool is_dull = false;  // its elements are all alike, or mostly not finite
};

struct ProbeResult {
  std::string error;                  // empty if the script ran to its end
  std::vector<int> error_lines;       // the script's lines in the traceback, outermost first
  std::vector<BranchSample> samples;  // of the finite values, in the order of execution
  std::vector<Described> described;
};

// Runs a script eagerly.
using Probe = std::function<ProbeResult(const std::string& source)>;

}  // namespace branchsmith::generators
