#include "generators/build/calibrate.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "generators/build/printer.h"
#include "generators/ir/edits.h"
#include "generators/strings.h"

namespace branchsmith::generators {
namespace {

using Samples = std::vector<BranchSample>;

// The margin keeps a backend's rounding from flipping a branch.
bool DifferClearly(double a, double b) {
  return std::abs(a - b) > 1e-3 + 1e-2 * std::max(std::abs(a), std::abs(b));
}

bool GoesBothWays(const Condition& condition, const Samples& samples) {
  const auto above = std::ranges::count_if(
      samples, [&](const BranchSample& each) { return each.value > condition.threshold; });
  return above > 0 && above < std::ssize(samples) &&
         std::ranges::all_of(
             samples,
             [&](const BranchSample& each) {
               return DifferClearly(each.value, condition.threshold);
             });
}

// A number of few digits near the middle.
double RoundNumberBetween(double low, double high) {
  for (double step = std::exp2(std::ceil(std::log2(high - low)));; step /= 2) {
    // Adding zero turns -0.0 into 0.0.
    const double rounded = std::round((low + high) / 2 / step) * step + 0.0;
    if (std::abs(rounded - (low + high) / 2) <= (high - low) / 4) return rounded;
  }
}

// The arm with more conditions in it needs more of the calls.
double WantedShareTaken(const Statement& statement, std::size_t condition) {
  if (statement.blocks.empty()) return 0.5;
  const std::size_t later = statement.conditions.size() - condition - 1;
  const std::size_t nested = Has(statement.text, "\n    if ") ? later : 0;
  const auto taken = static_cast<double>(1 + nested + ConditionsIn(statement.blocks[0]));
  return taken / static_cast<double>(1 + ConditionsIn({statement}) - condition);
}

// False if the samples leave no room for a threshold.
bool PlaceThreshold(Condition& condition, const Samples& samples, double share_taken) {
  std::vector<double> values(samples.size());
  std::ranges::transform(samples, values.begin(), &BranchSample::value);
  std::ranges::sort(values);
  const double wanted = static_cast<double>(values.size()) *
                        (condition.comparison.starts_with('<') ? share_taken : 1 - share_taken);
  std::map<double, double> by_distance;
  for (std::size_t below = 1; below < values.size(); ++below) {
    if (!DifferClearly(values[below - 1], values[below]) ||
        !std::isfinite(values[below] * 2 - values[below - 1] * 2))
      continue;
    const Condition tried{"", RoundNumberBetween(values[below - 1], values[below])};
    if (GoesBothWays(tried, samples)) {
      by_distance.emplace(std::abs(static_cast<double>(below) - wanted), tried.threshold);
    }
  }
  if (!by_distance.empty()) condition.threshold = by_distance.begin()->second;
  return !by_distance.empty();
}

class Calibrator {
 public:
  Calibrator(Program& program, Rng& rng, const Policy& policy)
      : program_(program), rng_(rng), policy_(policy) {}

  Calibration Run(const Probe& probe) && {
    while (!outcome_.succeeded && outcome_.probes++ < policy_.max_probes) {
      const Script script = Print(program_, {.device = policy_.device, .purpose = Purpose::kProbe});
      const ProbeResult result = probe(script.source);
      if (result.error.empty()) {
        outcome_.succeeded = TuneConditions(script, result.samples);
      } else if (!Repair(script, result)) {
        break;
      }
    }
    return std::move(outcome_);
  }

 private:
  bool Repair(const Script& script, const ProbeResult& result) {
    Origin failed;
    for (const int line : result.error_lines) {
      if (line < 1 || line > std::ssize(script.lines)) continue;
      const Origin& origin = script.lines[line - 1];
      if (origin.statement) failed.statement = origin.statement;
      if (origin.call) failed.call = origin.call;
      failed.is_backward = failed.is_backward || origin.is_backward;
    }
    const auto blame = [&](const std::string& construct) {
      outcome_.repairs.push_back(construct + ": " + result.error);
    };
    const bool follows_change =
        failed.call > 0U &&
        (!program_.calls[*failed.call].construct.empty() || program_.calls[*failed.call].rows >= 0);
    if (failed.is_backward && !follows_change) {
      blame("backward");
      return RepairBackward(result.error);
    } else if (failed.statement && !follows_change) {
      const Statement& statement = *Flatten(program_.statements)[*failed.statement];
      blame(statement.construct);
      Unwrap(program_, *failed.statement);
    } else {
      blame(failed.call ? program_.calls[*failed.call].construct : "the definitions");
      return failed.call && RemoveCall(program_, *failed.call);
    }
    return true;
  }

  // The traceback does not say which statement spoiled the backward pass.
  bool RepairBackward(const std::string& error) {
    const std::vector<Statement*> statements = Flatten(program_.statements);
    for (std::size_t index = statements.size(); Has(error, "inplace") && index-- > 0;) {
      if (!HasTrait(statements[index]->construct, kWrites)) continue;
      Remove(program_, index);
      return true;
    }
    // As a last resort, run the program without gradients.
    const Code without_gradients = "torch.no_grad()";
    if (std::ranges::count(program_.contexts, without_gradients) > 0) return false;
    program_.contexts.push_back(without_gradients);
    program_.has_backward = false;
    program_.settings.erase("backward");
    return true;
  }

  // True if nothing had to change.
  bool TuneConditions(const Script& script, const Samples& all) {
    const bool may_tune = ++rounds_ <= policy_.max_tuning_probes;
    const std::vector<Statement*> statements = Flatten(program_.statements);
    bool has_moved = false;
    std::optional<std::size_t> stuck;
    bool wants_calls = false;
    for (std::size_t number = 0; number < script.conditions.size(); ++number) {
      const auto [index, which] = script.conditions[number];
      Condition& condition = statements[index]->conditions[which];
      Samples samples = all;
      std::erase_if(samples,
                    [&](const auto& each) { return std::cmp_not_equal(each.condition, number); });
      if (GoesBothWays(condition, samples)) continue;
      if (may_tune &&
          PlaceThreshold(condition, samples, WantedShareTaken(*statements[index], which))) {
        has_moved = true;
        continue;
      }
      std::set<int> calls;
      for (const BranchSample& each : samples) calls.insert(each.call);
      // More calls will not help a value that is the same in many.
      wants_calls = wants_calls || calls.size() < 4;
      stuck = std::min(index, stuck.value_or(index));
    }
    if (has_moved || !stuck) return !has_moved;
    if (may_tune && wants_calls && std::ssize(program_.calls) < policy_.max_calls) {
      for (int added = 0; added < 2; ++added) {
        program_.calls.push_back({.values = static_cast<std::uint32_t>(rng_.Within({1, 9999})),
                                  .contexts = program_.calls.back().contexts});
      }
    } else {
      Unwrap(program_, *stuck);
    }
    return false;
  }

  Program& program_;
  Rng& rng_;
  const Policy& policy_;
  Calibration outcome_;
  int rounds_ = 0;
};

}  // namespace

Calibration Calibrate(Program& program, const Probe& probe, Rng& rng, const Policy& policy) {
  return Calibrator(program, rng, policy).Run(probe);
}

}  // namespace branchsmith::generators
