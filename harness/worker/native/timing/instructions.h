// The processor's count of instructions, which most virtual machines do not offer.
#pragma once

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>

namespace branchsmith::worker {

// Of this process and all that it starts, since the first call. Always 0 without the counter.
inline double InstructionsSoFar() {
  static const int counter = [] {
    perf_event_attr event{};
    event.size = sizeof event;
    event.type = PERF_TYPE_HARDWARE;
    event.config = PERF_COUNT_HW_INSTRUCTIONS;
    // Pinned, since a counter that is multiplexed with others gives only an estimate.
    event.pinned = event.inherit = event.exclude_kernel = event.exclude_hv = 1;
    return static_cast<int>(syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC));
  }();
  std::uint64_t count = 0;
  return counter >= 0 && read(counter, &count, sizeof count) > 0 ? static_cast<double>(count) : 0;
}

}  // namespace branchsmith::worker
