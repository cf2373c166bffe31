#include "harness/store/run_lock.h"

#include <fcntl.h>
#include <unistd.h>

#include <functional>

#include "harness/store/shard.h"

namespace branchsmith::store {
namespace {

// A folder takes read locks as a file does, so nothing is left behind.
int OpenCampaign(const fs::path& out) {
  return open(FolderOfShards(out).c_str(), O_RDONLY | O_CLOEXEC);
}

// Each run has a byte of its own.
struct flock LockOf(const std::string& run, short type) {
  const auto place = static_cast<off_t>(std::hash<std::string>()(run) >> 2);
  return {.l_type = type, .l_whence = SEEK_SET, .l_start = place, .l_len = 1};
}

}  // namespace

RunLock::RunLock(const fs::path& out, const std::string& run) {
  std::error_code reported_by_the_first_write;
  fs::create_directories(FolderOfShards(out), reported_by_the_first_write);
  file_ = OpenCampaign(out);
  struct flock lock = LockOf(run, F_RDLCK);
  fcntl(file_, F_OFD_SETLK, &lock);
}

RunLock::~RunLock() { close(file_); }

bool IsRunning(const fs::path& out, const std::string& run) {
  const int file = OpenCampaign(out);
  struct flock lock = LockOf(run, F_WRLCK);
  const bool is_held = fcntl(file, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
  close(file);
  return is_held;
}

}  // namespace branchsmith::store
