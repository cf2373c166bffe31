// Shares the time of compilation out among functions and phases.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/timer/phase_cost.h"
#include "harness/timer/timer.h"

namespace branchsmith::worker {

// The yardstick is a fixed piece of work whose time shows how fast the machine is right now. A
// signal runs it every few milliseconds during a phase, so a process can have only one PhaseClock.
class PhaseClock {
 public:
  explicit PhaseClock(timer::Timer& timer);

  // A phase inside another stops the outer one's clock.
  void Enter(const std::string& function, const std::string& phase);
  void Leave();
  [[nodiscard]] std::vector<timer::PhaseCost> CostsOf(const std::string& function) const;
  // The mean time of the yardstick during that function's phases.
  [[nodiscard]] double YardstickOf(const std::string& function) const;

 private:
  struct Reading {
    double awake = 0;  // wall time, but for the thread's waits for a core
    double processor = 0;
    double children = 0;
    double instructions = 0;
    double yardstick = 0;
    double yardstick_instructions = 0;
    int yardsticks = 0;
  };
  struct Account {
    std::map<std::string, timer::PhaseCost> phases;
    double yardstick = 0;
    int yardsticks = 0;
  };

  static Reading Read();
  void ChargeOpenPhase();

  std::vector<std::pair<std::string, std::string>> open_;
  std::map<std::string, Account> accounts_;
  Reading last_;
};

}  // namespace branchsmith::worker
