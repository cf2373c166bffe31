#include "harness/fuzz/damping.h"

#include <algorithm>

namespace branchsmith::fuzz {
namespace {

// Each construct starts as if it had been in this many programs, with this much blame.
constexpr double kPriorPrograms = 4;
constexpr double kPriorBlame = 0.04;
// A construct with this risk keeps half of its weight.
constexpr double kHalvingRisk = 0.12;
// No construct is switched off, since it may have a second bug.
constexpr int kLeastPercent = 10;

}  // namespace

double Damping::Tally::Risk() const { return (blame + kPriorBlame) / (programs + kPriorPrograms); }

void Damping::Record(const std::set<std::string>& constructs, bool differs) {
  // Blame is shared by risk so far, which clears constructs that merely occur beside the culprit.
  double total = 0;
  for (const std::string& name : constructs) total += tallies_[name].Risk();
  for (const std::string& name : constructs) {
    Tally& tally = tallies_[name];
    if (differs) tally.blame += tally.Risk() / total;
    ++tally.programs;
  }
}

double Damping::RiskOf(const std::set<std::string>& constructs) const {
  double risk = 0;
  for (const std::string& name : constructs)
    risk += (tallies_.contains(name) ? tallies_.at(name) : Tally()).Risk();
  return risk;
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
