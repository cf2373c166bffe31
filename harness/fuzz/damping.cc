#include "harness/fuzz/damping.h"

#include <algorithm>

namespace branchsmith::fuzz {
namespace {

// Each construct starts as if it had been in this many programs, with this much blame.
constexpr double kPriorPrograms = 4;
constexpr double kPriorBlame = 0.04;
// A construct with this risk keeps half of its weight.
constexpr double kHalvingRisk = 0.12;
// It may be behind a second bug.
constexpr int kLeastPercent = 10;

}  // namespace

double Damping::Tally::Risk() const { return (blame + kPriorBlame) / (programs + kPriorPrograms); }

void Damping::Record(const std::set<std::string>& constructs, bool differs) {
  // The blame goes mostly to the suspects so far, which clears those that only stand next to them.
  double total = 0;
  for (const std::string& name : constructs) total += tallies_[name].Risk();
  for (const std::string& name : constructs) {
    Tally& tally = tallies_[name];
    if (differs) tally.blame += tally.Risk() / total;
    ++tally.programs;
  }
}

std::map<std::string, int, std::less<>> Damping::Percentages() const {
  std::map<std::string, int, std::less<>> percentages;
  for (const auto& [name, tally] : tallies_) {
    const double excess = tally.blame / (tally.programs + kPriorPrograms) / kHalvingRisk;
    percentages[name] = std::max(kLeastPercent, static_cast<int>(100 / (1 + excess * excess)));
  }
  return percentages;
}

}  // namespace branchsmith::fuzz
