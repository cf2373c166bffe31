// What this folder's library offers. It is built with the driver, so that building the
// extension needs no Google Benchmark, and so that two interpreters have the same yardstick.
#pragma once

#include <cstddef>

namespace branchsmith::timer {

struct Tally {
  double instructions = 0;
  double guard_seconds = 0;
  double gpu_seconds = 0;
};

// One benchmark. Its iterations come in batches. Nothing here may throw.
class Subject {
 public:
  virtual ~Subject() = default;
  [[nodiscard]] virtual const char* Name() const = 0;
  // Whether each iteration starts with a Prepare, which is not timed.
  [[nodiscard]] virtual bool Prepares() const = 0;
  virtual void BeginBatch() = 0;
  virtual void Prepare() = 0;
  // False if it fails.
  virtual bool Run() = 0;
  virtual Tally EndBatch() = 0;
};

class Timer {
 public:
  virtual ~Timer() = default;
  // Runs batches of the subjects and of "yardstick" in random order. Returns Google Benchmark's
  // JSON, which lasts until the next call.
  virtual const char* Time(Subject* const* subjects, std::size_t count, int batches) = 0;
  // A fixed piece of work, which shows how fast the processor is just now. Safe in a signal
  // handler.
  virtual void RunYardstick() = 0;
};

}  // namespace branchsmith::timer

extern "C" branchsmith::timer::Timer* branchsmith_timer();
