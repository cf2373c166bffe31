#include "harness/worker/native/timing/phase_clock.h"

#include <sys/resource.h>
#include <sys/time.h>

#include <atomic>
#include <csignal>
#include <ctime>
#include <fstream>

#include "harness/worker/native/timing/instructions.h"

namespace branchsmith::worker {
namespace {

constexpr int kMicrosecondsPerYardstick = 5000;

timer::Timer* yardstick_owner = nullptr;
std::atomic<double> yardstick_seconds = 0;
std::atomic<double> yardstick_instructions = 0;
std::atomic<int> yardstick_runs = 0;

double SecondsOn(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + (static_cast<double>(now.tv_nsec) * 1e-9);
}

double SecondsOf(const timeval& time) {
  return static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_usec) * 1e-6);
}

void RunYardstick(int /*signal*/) {
  const double instructions = InstructionsSoFar();
  const double start = SecondsOn(CLOCK_THREAD_CPUTIME_ID);
  yardstick_owner->RunYardstick();
  yardstick_seconds += SecondsOn(CLOCK_THREAD_CPUTIME_ID) - start;
  yardstick_instructions += InstructionsSoFar() - instructions;
  ++yardstick_runs;
}

// This timer only counts time on the processor, so it wakes nothing that sleeps.
void RunYardstickEvery(int microseconds) {
  const itimerval period{{0, microseconds}, {0, microseconds}};
  setitimer(ITIMER_VIRTUAL, &period, nullptr);
}

}  // namespace

PhaseClock::PhaseClock(timer::Timer& timer) {
  yardstick_owner = &timer;
  RunYardstick(0);
  struct sigaction action{};
  action.sa_handler = RunYardstick;
  action.sa_flags = SA_RESTART;
  sigaction(SIGVTALRM, &action, nullptr);
}

PhaseClock::Reading PhaseClock::Read() {
  double running = 0;
  double waiting = 0;
  std::ifstream("/proc/thread-self/schedstat") >> running >> waiting;
  rusage children{};
  getrusage(RUSAGE_CHILDREN, &children);
  return {.awake = SecondsOn(CLOCK_MONOTONIC) - (waiting * 1e-9),
          .processor = SecondsOn(CLOCK_PROCESS_CPUTIME_ID),
          .children = SecondsOf(children.ru_utime) + SecondsOf(children.ru_stime),
          .instructions = InstructionsSoFar(),
          .yardstick = yardstick_seconds,
          .yardstick_instructions = yardstick_instructions,
          .yardsticks = yardstick_runs};
}

void PhaseClock::ChargeOpenPhase() {
  // Even the shortest phase needs one run of the yardstick.
  if (!open_.empty() && yardstick_runs == last_.yardsticks) RunYardstick(0);
  const Reading before = std::exchange(last_, Read());
  if (open_.empty()) return;
  const auto& [function, phase] = open_.back();
  Account& account = accounts_[function];
  const double yardstick = last_.yardstick - before.yardstick;
  const double children = last_.children - before.children;
  // How long another program, such as the C++ compiler, has waited for a core is not known.
  const double seconds =
      children > 0 ? last_.processor - before.processor + children : last_.awake - before.awake;
  timer::PhaseCost& cost = account.phases[phase];
  cost.phase = phase;
  cost.seconds += std::max(seconds - yardstick, 0.0);
  cost.instructions += last_.instructions - before.instructions -
                       (last_.yardstick_instructions - before.yardstick_instructions);
  account.yardstick += yardstick;
  account.yardsticks += last_.yardsticks - before.yardsticks;
}

void PhaseClock::Enter(const std::string& function, const std::string& phase) {
  ChargeOpenPhase();
  if (open_.empty()) RunYardstickEvery(kMicrosecondsPerYardstick);
  open_.emplace_back(function, phase);
}

void PhaseClock::Leave() {
  if (open_.size() == 1) RunYardstickEvery(0);
  ChargeOpenPhase();
  open_.pop_back();
}

std::vector<timer::PhaseCost> PhaseClock::CostsOf(const std::string& function) const {
  std::vector<timer::PhaseCost> costs;
  if (!accounts_.contains(function)) return costs;
  for (const auto& [phase, cost] : accounts_.at(function).phases) costs.push_back(cost);
  return costs;
}

double PhaseClock::YardstickOf(const std::string& function) const {
  const auto found = accounts_.find(function);
  return found == accounts_.end() ? 0 : found->second.yardstick / found->second.yardsticks;
}

}  // namespace branchsmith::worker
