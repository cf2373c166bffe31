// Makes the generator pick less often the constructs that often lead to a difference. A program is
// compared only up to its first difference, so a shallow bug hides whatever comes after it.
#pragma once

#include <map>
#include <set>
#include <string>

namespace branchsmith::fuzz {

class Damping {
 public:
  void Record(const std::set<std::string>& constructs, bool differs);
  // The chance that a program with these constructs differs, going by the programs so far.
  [[nodiscard]] double RiskOf(const std::set<std::string>& constructs) const;
  // As Policy::damping.
  [[nodiscard]] std::map<std::string, int, std::less<>> Percentages() const;

 private:
  struct Tally {
    // The chance that the construct alone makes a program differ.
    [[nodiscard]] double Risk() const;

    double programs = 0;
    double blame = 0;
  };
  std::map<std::string, Tally> tallies_;
};

}  // namespace branchsmith::fuzz
