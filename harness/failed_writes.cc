#include "harness/failed_writes.h"

#include <filesystem>
#include <mutex>

#include "harness/error.h"

namespace branchsmith {
namespace {

std::mutex failed_write_mutex;
std::string first_failed_write;

void KeepIfFirst(const std::exception& error) {
  const std::scoped_lock lock(failed_write_mutex);
  if (first_failed_write.empty()) first_failed_write = error.what();
}

}  // namespace

bool TryWriting(const std::function<void()>& write) {
  try {
    write();
    return true;
  } catch (const WriteError& error) {
    KeepIfFirst(error);
  } catch (const std::filesystem::filesystem_error& error) {
    KeepIfFirst(error);
  }
  return false;
}

std::string FirstFailedWrite() {
  const std::scoped_lock lock(failed_write_mutex);
  return first_failed_write;
}

}  // namespace branchsmith
