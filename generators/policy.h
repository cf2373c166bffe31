// The generator's limits and odds. Operators carry their own weights, in their table.
#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "generators/rng.h"
#include "generators/type.h"

namespace branchsmith::generators {

struct ConstructOdds {
  int share = 0;   // percent of programs that may use the construct
  int weight = 0;  // against the other statements, or the other changes between calls
};

struct Policy {
  std::map<std::string_view, ConstructOdds> constructs = {
      {"module", {40}},
      {"decorator", {35}},
      {"module_compile", {40}},
      {"forwarding_mode", {12}},
      {"rewriting_mode", {32}},
      {"postprocessing_mode", {20}},

      {"plain_operation", {100, 30}},
      {"in_place", {35, 8}},
      {"masked_select", {25, 4}},
      {"module_state", {90, 12}},
      {"branch", {85, 8}},
      {"nested_branches", {35, 12}},
      {"elif_chain", {25, 4}},
      {"early_return", {30, 4}},
      {"for_loop", {30, 6}},
      {"callee", {35, 6}},
      {"submodule", {30, 6}},
      {"mode_block", {70, 10}},

      {"new_values", {100, 3}},
      {"repeated_call", {80, 5}},
      {"new_size", {45, 3}},
      {"scalar_argument", {35, 5}},
      {"mode_around_call", {65, 5}},
  };
  // A construct's weight is multiplied by this until the program has used it.
  int unused_construct_boost = 4;
  // Added to the weight of an operator that one of the program's modes changes.
  int mode_target_boost = 60;
  // A value that nothing has read yet is this much likelier to be picked.
  int unread_boost = 6;

  // Once these are spent, open blocks are finished with as little as they need.
  Interval operations = {6, 15};
  int max_branches = 5;
  int max_open_blocks = 5;  // counted through calls

  Interval block_statements = {1, 2};
  Interval callee_statements = {2, 3};
  Interval mode_block_statements = {1, 3};
  std::vector<int> nesting_depths = {2, 3, 4, 4, 4, 5};
  Interval loop_trips = {2, 3};

  int else_percent = 45;
  int operation_between_levels_percent = 75;
  int literal_percent = 45;
  int new_variable_percent = 30;
  int infix_percent = 50;
  int second_tensor_percent = 50;
  int second_result_percent = 25;
  int parameter_percent = 60;  // rather than a buffer
  int float_scalar_percent = 35;
  int first_call_in_mode_percent = 60;

  std::vector<Shape> shapes = {{kRows}, {kRows}, {kRows, 2}, {kRows, 2}, {kRows, 3}, {3}};
  Interval first_rows = {2, 3};
  int fraction_percent = 20;
  int max_attribute_magnitude = 2;

  // Calls beyond those that the branches need.
  Interval spare_calls = {1, 3};
  Interval calls = {3, 7};
  // Calibration may add calls up to here. It adds only new values, on which Dynamo does not guard,
  // so the entry point stays under the recompile limit of 8.
  int max_calibrated_calls = 8;
  // How often in a row calibration tries to save one branch.
  int repairs_per_branch = 4;
  // After this many probes, calibration folds every branch that still goes one way.
  int patient_probes = 24;
  int max_drafts = 8;
};

}  // namespace branchsmith::generators
