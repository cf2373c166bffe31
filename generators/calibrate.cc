#include "generators/calibrate.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "generators/control_flow.h"
#include "generators/data.h"
#include "generators/edits.h"
#include "generators/exactness.h"
#include "generators/printer.h"

namespace branchsmith::generators {
namespace {

using Samples = std::vector<BranchSample>;

BeginIf& BranchAt(Program& program, Site site) {
  return std::get<BeginIf>(program.functions[site.function].code[site.index].operation);
}

Samples SamplesAt(Site site, const Script& script, Samples samples) {
  std::erase_if(samples, [&](const BranchSample& sample) {
    const auto found = script.branch_on_line.find(sample.line);
    return found == script.branch_on_line.end() || found->second != site;
  });
  return samples;
}

bool WasObserved(const Samples& samples, double value) {
  return std::ranges::count(samples, value, &BranchSample::value) > 0;
}

bool IsSettled(const BeginIf& branch, const Samples& samples) {
  const auto taken = std::ranges::count(samples, true, &BranchSample::taken);
  return branch.calibrated && taken > 0 && taken < std::ssize(samples) &&
         !WasObserved(samples, branch.threshold);
}

// Sorted and distinct. In a loop, the later values depend on the very threshold that is being
// chosen, so they count only if the first value of each call is not enough.
std::vector<double> ValuesToSplit(const Samples& samples) {
  std::set<int> calls;
  std::set<double> firsts;
  std::set<double> all;
  for (const BranchSample& sample : samples) {
    if (calls.insert(sample.call).second) firsts.insert(sample.value);
    all.insert(sample.value);
  }
  const std::set<double>& values = firsts.size() > 1 ? firsts : all;
  return {values.begin(), values.end()};
}

// A number of few digits strictly between `low` and `high` that no sample equals.
double ThresholdBetween(double low, double high, const Samples& samples) {
  for (const BranchSample& sample : samples) {
    if (sample.value > low) high = std::min(high, sample.value);
  }
  for (double step = 1;; step /= 2) {
    // Adding zero turns -0.0 into 0.0.
    const double threshold = std::round((low + high) / 2 / step) * step + 0.0;
    if (low < threshold && threshold < high) return threshold;
  }
}

class Calibrator {
 public:
  Calibrator(Program& program, Rng& rng, const Policy& policy)
      : program_(program), rng_(rng), policy_(policy) {}

  std::string Run(const Probe& probe) {
    for (int probes = 1;; ++probes) {
      const Script script = Print(program_, "eager");
      const ProbeResult result = probe(script.source);
      if (!result.error.empty()) return result.error;
      const std::vector<Site> sites = Branches(program_);
      const auto unsettled = std::ranges::find_if(sites, [&](Site site) {
        return !IsSettled(BranchAt(program_, site), SamplesAt(site, script, result.samples));
      });
      if (unsettled == sites.end()) return {};

      repairs_ = *unsettled == last_site_ ? repairs_ + 1 : 1;
      last_site_ = *unsettled;
      const bool is_patient =
          repairs_ <= policy_.repairs_per_branch && probes <= policy_.patient_probes;
      if (!is_patient || !Repair(*unsettled, SamplesAt(*unsettled, script, result.samples))) {
        FoldBranch(program_, *unsettled);
        DropUnused(program_);
        repairs_ = 0;
      }
    }
  }

 private:
  bool Repair(Site site, const Samples& samples) {
    if (samples.empty()) return false;
    const std::vector<double> values = ValuesToSplit(samples);
    if (values.size() > 1) {
      PlaceThreshold(site, values, samples);
      return true;
    }
    return (samples.size() > 1 && TestSum(site)) || AddCallLike(rng_.Pick(samples).call);
  }

  // Shares the values between the arms in proportion to what the branches in and after them need.
  void PlaceThreshold(Site site, const std::vector<double>& values, const Samples& samples) {
    const Code& code = program_.functions[site.function].code;
    const Arms arms = ArmsOf(code, site.index);
    const int taken = CallsNeeded(program_, code, arms.taken);
    int otherwise = CallsNeeded(program_, code, arms.otherwise);
    if (code[arms.taken.end - 1].Is<Return>()) {
      const Span rest{arms.otherwise.end, code.size()};
      otherwise = std::max(otherwise, CallsNeeded(program_, code, rest));
    }
    BeginIf& branch = BranchAt(program_, site);
    const bool takes_low =
        branch.comparison == Comparison::kLess || branch.comparison == Comparison::kLessOrEqual;
    const int count = static_cast<int>(values.size());
    // The needier arm gets the benefit of rounding.
    const int fewer = std::max(1, count * std::min(taken, otherwise) / (taken + otherwise));
    const int below = takes_low == (taken < otherwise) ? fewer : count - fewer;
    branch.threshold = ThresholdBetween(values[below - 1], values[below], samples);
    branch.calibrated = true;
  }

  // A maximum is often the same for different data, as after a clamp, where the sum is not.
  bool TestSum(Site site) {
    const Operator*& summary = BranchAt(program_, site).summary;
    const Operator* before = std::exchange(summary, &OperatorByKey("sum"));
    if (!IsExact(program_)) summary = before;
    return summary != before;
  }

  bool AddCallLike(int index) {
    std::vector<Call>& calls = program_.calls;
    if (std::ssize(calls) >= policy_.max_calibrated_calls) return false;
    Call call = calls.at(index);
    // After any repeats of the call, which stay next to it.
    const auto position =
        std::find_if(calls.begin() + index, calls.end(), [&](const Call& c) { return c != call; });
    NudgeTensors(rng_, program_, call);
    calls.insert(position, call);
    return true;
  }

  Program& program_;
  Rng& rng_;
  const Policy& policy_;
  Site last_site_;
  int repairs_ = 0;  // in a row, at last_site_
};

}  // namespace

std::string Calibrate(Program& program, const Probe& probe, Rng& rng, const Policy& policy) {
  return Calibrator(program, rng, policy).Run(probe);
}

}  // namespace branchsmith::generators
