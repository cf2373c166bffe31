// What the generator may write, and its limits and odds. Constructs and operators carry their own
// weights.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>

#include "generators/build/construct.h"
#include "generators/operators/catalogue.h"
#include "generators/operators/supported_operators.h"
#include "generators/rng.h"

namespace branchsmith::generators {

class Variety;

struct Policy {
  [[nodiscard]] bool Excludes(const Construct& construct) const {
    return !construct.Is(kIsBasic) && IsNamedIn(without, construct);
  }
  // False for a name that this release does not have.
  [[nodiscard]] bool Excludes(std::string_view name) const {
    const Construct* const construct = ConstructNamed(name);
    return construct != nullptr && Excludes(*construct);
  }
  // A backend sees only graphs, not Python or guards. So most programs are dense, and the others
  // get sizes and runs of operators that give each of their graphs a real kernel.
  void AimAtBackend() {
    dense_percent = 93;
    predictable_percent = 3;
    changes = {0, 1};
    boosts = {{"dynamic_shapes", 170}, {"new_size", 300}, {"wide_shapes", 1500}};
    fresh_percent = 85;
  }
  // An exported program keeps no Python state and has no graph breaks, so all are dense.
  void AimAtExport() {
    is_exported = true;
    dense_percent = 100;
    without.erase("graphs");
  }
  static bool IsNamedIn(const std::set<std::string>& names, const Construct& construct) {
    return names.contains(std::string(construct.name)) ||
           names.contains(std::string(construct.family));
  }

  // Names of families or of constructs.
  std::set<std::string> focus;
  std::set<std::string> without;
  Support support;
  std::string device = "cpu";
  bool is_exported = false;
  bool has_blocks = false;  // kernels work on a GPU's blocks, and not on a CPU's vectors
  // How the names of the options that programs may set begin, as in Program::compiler_options.
  std::vector<std::string> options;
  std::shared_ptr<const Catalogue> catalogue;
  // In a guided search, whose programs may depend on those before them.
  std::shared_ptr<Variety> variety;
  // The percentage of its weight that a construct, or in a dense program an operator, keeps; 100 if
  // it is not listed.
  std::map<std::string, int, std::less<>> damping;
  std::map<std::string, int, std::less<>> boosts;  // the same, for percentages above 100

  int dense_percent = 0;
  // Dense programs with the operator whose turn it is, once each has had one.
  int in_turn_percent = 25;
  // Programs of predictable constructs only, which the breaks oracle can judge.
  int predictable_percent = 8;
  // Long programs that are mostly tensor operations, which is where a backend's faults are.
  int tensor_heavy_percent = 25;
  Interval swarm_statements = {2, 6};
  Interval swarm_changes = {1, 3};
  // A construct's weight is multiplied by this until the program has used it.
  int unused_construct_boost = 6;
  // A value that nothing has read yet is this much likelier to be picked.
  int unread_boost = 6;
  // An operator that turns integers into another dtype gets an integer input, whatever the
  // program's dtypes.
  int integer_input_percent = 20;

  // Budgets for a program. With no statements left, each open block gets one more and is closed.
  Interval statements = {5, 10};
  Interval tensor_heavy_statements = {10, 24};
  Interval dense_statements = {1, 3};  // a construct may write several
  Interval block_statements = {1, 2};
  Interval breaks = {2, 4};
  int branching_percent = 60;  // of programs that are not tensor-heavy get the `branch` construct
  int max_depth = 4;

  // Calls that change something other than the values. Each may compile everything again.
  Interval changes = {1, 2};
  // Calibration may add calls with new values up to here.
  int max_calls = 12;
  // After this many probes, calibration inlines every branch that still goes only one way.
  int max_tuning_probes = 9;
  int max_probes = 30;
  // In a guided search under `eager`, a program is the least tried of this many.
  int competing_drafts = 32;
  int max_drafts = 16;
  int max_unfocused_drafts = 2000;

  // The least share of fresh programs, as against mutants, in a guided search. It is high because
  // at a few programs a second the corpus covers little of what can be generated.
  int fresh_percent = 60;
  Interval mutations = {1, 3};
  // A longer program loses statements when it is mutated.
  int max_mutated_statements = 32;
};

}  // namespace branchsmith::generators
