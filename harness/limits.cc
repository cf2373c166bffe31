#include "harness/limits.h"

#include <fmt/format.h>
#include <unistd.h>

#include <utility>

#include "harness/error.h"

namespace branchsmith {

void RefuseIfTooLarge(const fs::path& script) {
  const std::size_t limit = IsNotebook(script) ? kLargestNotebook : kLargestScript;
  std::error_code absent;
  const std::uintmax_t size = fs::file_size(script, absent);
  if (absent || size <= limit) return;
  throw Error(
      fmt::format("{} is larger than the limit of {} MiB", Displayed(script), limit / kMiB));
}

// The parser's own callback could count, but with one it takes quadratic time over long arrays.
std::string_view Shallow(std::string_view json, std::string_view origin) {
  int depth = 0;
  bool is_text = false;
  bool is_escaped = false;
  for (const char c : json) {
    if (std::exchange(is_escaped, false)) continue;
    is_escaped = c == '\\';
    if (c == '"') is_text = !is_text;
    if (is_text) continue;
    if (c == ']' || c == '}') --depth;
    if ((c == '[' || c == '{') && ++depth > kDeepestNesting)
      throw Error(fmt::format("{} is nested more than {} deep", origin, kDeepestNesting));
  }
  return json;
}

double DefaultMemoryGiB() {
  const auto bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  return kShareOfMemory * bytes / (1024 * kMiB);
}

}  // namespace branchsmith
