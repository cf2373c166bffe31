#include "harness/pool/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <csignal>
#include <cstring>
#include <string_view>

#include "harness/clock.h"
#include "harness/error.h"
#include "harness/limits.h"

namespace branchsmith::pool {
namespace {

std::atomic<bool> is_interrupted = false;
const Stopwatch since_start;
std::atomic<double> deadline = HUGE_VAL;

std::vector<char*> Pointers(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

bool IsReadable(int descriptor, int milliseconds) {
  pollfd wanted{.fd = descriptor, .events = POLLIN};
  return poll(&wanted, 1, milliseconds) > 0;
}

}  // namespace

void CatchInterrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // One that is ignored, as under nohup, stays so.
    if (std::signal(signal, [](int) { is_interrupted = true; }) == SIG_IGN)
      std::signal(signal, SIG_IGN);
  }
}

void InterruptAfter(double seconds) { deadline = since_start.Seconds() + seconds; }

void ForgetInterrupt() {
  is_interrupted = false;
  deadline = HUGE_VAL;
}

Process::Process(std::vector<std::string> command, std::vector<std::string> settings,
                 const std::filesystem::path& log) {
  for (char* const* entry = environ; *entry != nullptr; ++entry) {
    const std::string_view name(*entry, std::strcspn(*entry, "=") + 1);
    const auto overrides = [&](const std::string& setting) { return setting.starts_with(name); };
    if (std::ranges::none_of(settings, overrides)) settings.emplace_back(*entry);
  }
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw Error(fmt::format("cannot start {}: {}", command.front(), std::strerror(errno)));
  }
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, ends[1], 3);
  if (InputFile().empty()) posix_spawn_file_actions_addopen(&files, 0, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, 1, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&files, 2, log.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600);
  // In a group of its own, so that Ctrl-C reaches only us.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int error = posix_spawnp(&pid_, command.front().c_str(), &files, &attributes,
                                 Pointers(command).data(), Pointers(settings).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  close(ends[1]);
  socket_ = ends[0];
  if (error == 0) return;
  close(socket_);
  throw Error(fmt::format("cannot start {}: {}", command.front(), std::strerror(error)));
}

Process::~Process() {
  shutdown(socket_, SHUT_WR);
  std::array<char, 4096> ignored{};
  while (IsReadable(socket_, 2000) && read(socket_, ignored.data(), ignored.size()) > 0) {
  }
  kill(-pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
  close(socket_);
}

void Process::WriteLine(const std::string& line) const {
  const std::string whole = line + '\n';
  for (std::string_view rest = whole; !rest.empty();) {
    const ssize_t sent = send(socket_, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0) return;  // The next read finds that it has gone.
    rest.remove_prefix(sent);
  }
}

std::optional<std::string> Process::ReadLine() {
  std::size_t end = unread_.find('\n');
  while (end == std::string::npos) {
    if (is_interrupted || since_start.Seconds() > deadline) throw Interrupted();
    if (!IsReadable(socket_, 100)) continue;
    std::array<char, 1 << 16> bytes;
    const ssize_t count = read(socket_, bytes.data(), bytes.size());
    if (count <= 0) return std::nullopt;
    unread_.append(bytes.data(), count);
    if (unread_.size() > kLargestMessage)
      throw Error(
          fmt::format("a message is larger than the limit of {} MiB", kLargestMessage / kMiB));
    end = unread_.find('\n', unread_.size() - count);
  }
  std::string line = unread_.substr(0, end);
  unread_.erase(0, end + 1);
  return line;
}

}  // namespace branchsmith::pool
