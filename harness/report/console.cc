#include "harness/report/console.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <utility>

#include "harness/error.h"
#include "harness/report/formats.h"
#include "harness/report/text.h"
#include "harness/triage/findings/severity.h"

namespace branchsmith::report {
namespace {

std::atomic<int> stdout_errno = 0;

}  // namespace

void PrintOut(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) < text.size() || std::fflush(stdout) != 0)
    stdout_errno = errno;
}

void PrintJson(const Json& json) { PrintOut(Dump(json, 2) + "\n"); }

void RequireWorkingStdout() {
  const int cause = fcntl(STDOUT_FILENO, F_GETFD) < 0 ? errno : stdout_errno.load();
  if (cause != 0) throw Error(fmt::format("cannot write to stdout: {}", std::strerror(cause)));
}

Console::Console(bool json) : json_(json), is_terminal_(isatty(STDERR_FILENO) == 1) {}

Console::~Console() { EraseBar(); }

void Console::EraseBar() {
  if (std::exchange(shows_bar_, false)) std::cerr << "\r\x1b[K";
}

void Console::Progress(double share, const std::string& text) {
  const std::scoped_lock lock(mutex_);
  share = std::clamp(share, 0.0, 1.0);
  if (is_terminal_) {
    std::cerr << fmt::format("\r[{:<24}] {:3.0f}% {}\x1b[K",
                             std::string(static_cast<std::size_t>(24 * share), '='), 100 * share,
                             text);
    shows_bar_ = true;
  } else if (since_line_.Seconds() > 10) {
    std::cerr << fmt::format("{:3.0f}% {}\n", 100 * share, text);
    since_line_ = {};
  }
}

void Console::Notice(const std::string& line) {
  const std::scoped_lock lock(mutex_);
  EraseBar();
  std::cerr << "branchsmith: " << Printable(line) << "\n";
}

void Console::Print(const std::string& text) {
  const std::scoped_lock lock(mutex_);
  EraseBar();
  if (json_) {
    std::cerr << text;
  } else {
    PrintOut(text);
  }
}

int Console::Finish(triage::Results& results) {
  if (results.seconds == 0) results.seconds = stopwatch_.Seconds();
  PutWorstFirst(results.findings);
  Print(SummaryText(results));
  if (const char* on = std::getenv("GITHUB_ACTIONS");
      on != nullptr && std::string_view(on) == "true") {
    Print(GithubAnnotations(results));
  }
  AddToGithubSummary(GithubSummary(results));
  if (json_) PrintJson(JsonOf(results));
  return results.ExitStatus();
}

}  // namespace branchsmith::report
