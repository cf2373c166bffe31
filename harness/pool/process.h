// A child process that talks in lines over its descriptor 3.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace branchsmith::pool {

// From now on SIGINT, SIGTERM and SIGHUP make Process::ReadLine throw Interrupted.
void CatchInterrupts();

// ReadLine also throws Interrupted once this time has passed.
void InterruptAfter(double seconds);

// Lets ReadLine work again until the next signal, so that a command can wind down.
void ForgetInterrupt();

class Process {
 public:
  // `settings` are NAME=VALUE on top of our environment. Its stderr goes to `log`.
  Process(std::vector<std::string> command, std::vector<std::string> settings,
          const std::filesystem::path& log);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  // Hangs up, gives it a moment to clear up, and kills its group.
  ~Process();

  void WriteLine(const std::string& line) const;
  // Nothing once it has hung up. Throws Error for a line that is too long.
  std::optional<std::string> ReadLine();

 private:
  pid_t pid_ = 0;
  int socket_ = -1;
  std::string unread_;
};

}  // namespace branchsmith::pool
