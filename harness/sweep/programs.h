// Turns OpInfo's samples into dense programs.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "generators/build/policy.h"
#include "generators/build/probe.h"
#include "generators/ir/ir.h"
#include "harness/sweep/plan.h"

namespace branchsmith::sweep {

// A turn has at most so many samples.
inline constexpr std::size_t kMostSamples = 6;

// Those for the turn, as unlike each other as can be. The plainest comes first.
std::vector<protocol::OperatorSample> ChooseSamples(std::vector<protocol::OperatorSample> all,
                                                    Form form);

struct Recipe {
  const protocol::ListedOperator& listed;
  const Turn& turn;
  const generators::Policy& policy;
  bool writes_inputs = true;
  // An expression of `$x` that follows a result of this dtype; empty for none.
  std::function<std::string(const std::string& dtype)> neighbour;
};

// One graph with a statement for each sample that runs eagerly in the turn's form. It is called
// with the samples' own values, and then with each kind of the fuzzer's. Empty if none runs.
std::optional<generators::Program> ProgramOf(const Recipe& recipe,
                                             std::span<const protocol::OperatorSample> samples,
                                             const generators::Probe& probe);

// How many samples a program of ProgramOf has.
int SamplesIn(const generators::Program& program);

// Applies `plain`, an expression of `$x`, to each input that the slice reads, in just one call.
generators::Program WithPlainOperator(generators::Program slice, std::size_t call,
                                      const std::string& plain);

// Applies `neighbour` to an input of the dtype, so many times in a row.
generators::Program ProgramOfNeighbours(const std::string& neighbour, const std::string& dtype,
                                        int times);

}  // namespace branchsmith::sweep
