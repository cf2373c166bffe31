// Programs that compile some operations of one graph, and give them the inputs that they had.
#pragma once

#include <set>
#include <string>

#include "harness/blame/experiment.h"

namespace branchsmith::blame {

using Operations = std::set<int>;  // steps

class GraphProgram {
 public:
  // `set_up` is Python to run first.
  GraphProgram(protocol::CallGraph graph, std::string set_up, bool has_backward);

  [[nodiscard]] const protocol::CallGraph& graph() const { return graph_; }
  [[nodiscard]] Operations All() const;

  // The other operations run eagerly before these, to give them their inputs.
  [[nodiscard]] std::string Compiling(const Operations& operations, const Switch& off = {}) const;
  // Only writes their inputs to the file.
  [[nodiscard]] std::string Saving(const Operations& operations, const fs::path& file) const;
  // Defines `reproduce()`, which reads that file from beside it and returns the probe.
  [[nodiscard]] std::string Standalone(const Operations& operations, const fs::path& file,
                                       const std::string& probe) const;

 private:
  struct Cut {
    std::set<int> steps;  // the operations, with the lookups and switches that they need
    std::set<int> inputs;
    std::set<int> outputs;
  };

  [[nodiscard]] Cut CutOf(const Operations& operations) const;
  [[nodiscard]] std::string Names(const std::set<int>& steps) const;
  [[nodiscard]] std::string Function(const std::string& name, const Cut& cut) const;
  [[nodiscard]] std::string Heading(const std::string& load, const Switch& off) const;
  // Sets `args` to the cut's inputs.
  [[nodiscard]] std::string ComputingInputs(const Cut& cut) const;
  [[nodiscard]] std::string InContexts(const std::string& statement) const;
  // Sets `result`.
  [[nodiscard]] std::string Calling(const std::string& function) const;
  [[nodiscard]] std::string Compiled() const;

  protocol::CallGraph graph_;
  std::string set_up_;
  bool has_backward_;
};

}  // namespace branchsmith::blame
