// Everything that a command prints. Thread-safe.
#pragma once

#include <mutex>
#include <string>
#include <string_view>

#include "harness/clock.h"
#include "harness/pool/worker.h"
#include "harness/triage/findings/results.h"

namespace branchsmith::report {

// All of stdout goes through this. A failure does not stop the command, which has files to write.
void PrintOut(std::string_view text);
void PrintJson(const Json& json);
// Throws Error if stdout is closed, or if anything that was printed did not arrive.
void RequireWorkingStdout();

class Console {
 public:
  // With `json`, stdout holds one object, and the text goes to stderr.
  explicit Console(bool json);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console();

  // A bar on a terminal; in a log, a line every ten seconds.
  void Progress(double share, const std::string& text);
  void Notice(const std::string& line);
  pool::Notify Notifier() {
    return [this](const std::string& line) { Notice(line); };
  }
  void Print(const std::string& text);
  // The summary in every form that is asked for. Returns the exit status.
  int Finish(triage::Results& results);

 private:
  void EraseBar();

  bool json_;
  bool is_terminal_;
  bool shows_bar_ = false;
  std::mutex mutex_;
  Stopwatch stopwatch_;
  Stopwatch since_line_;
};

}  // namespace branchsmith::report
