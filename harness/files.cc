#include "harness/files.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>

#include "harness/error.h"

namespace branchsmith {

std::string ReadFile(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file || fs::is_directory(path)) {
    throw Error(
        fmt::format("cannot read {}: {}", path.string(), std::strerror(file ? EISDIR : errno)));
  }
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

void WriteFile(const fs::path& path, std::string_view text) {
  std::error_code error;
  const auto require_success = [&] {
    if (error) throw WriteError(fmt::format("cannot write {}: {}", path.string(), error.message()));
  };
  const auto write_to = [&](const fs::path& name) {
    std::ofstream file(name, std::ios::binary);
    // A network file system may report a full disk only when the file is closed.
    if (file << text << std::flush) file.close();
    error.assign(file ? 0 : errno, std::generic_category());
  };
  // A device or a pipe, such as /dev/stdout, must not be replaced.
  if (fs::is_other(path, error)) {
    write_to(path);
    return require_success();
  }
  const fs::path target = fs::weakly_canonical(fs::absolute(path), error);
  if (!error) fs::create_directories(target.parent_path(), error);
  require_success();
  const fs::path draft = fmt::format("{}.{}.tmp", target.string(), getpid());
  write_to(draft);
  if (!error) fs::rename(draft, target, error);
  if (std::error_code absent; error) fs::remove(draft, absent);
  require_success();
}

void RefuseIfNewer(const fs::path& file, int found, int known) {
  if (found <= known) return;
  throw Error(fmt::format("{} has format {}, and this branchsmith reads up to {}; upgrade it",
                          Displayed(file), found, known));
}

fs::path InputFile() {
  std::error_code closed;
  const fs::path input = "/proc/self/fd/0";
  return fs::is_regular_file(input, closed) ? fs::read_symlink(input) : fs::path();
}

fs::path PackageFolder() { return fs::read_symlink("/proc/self/exe").parent_path().parent_path(); }

std::string Displayed(const fs::path& path) {
  const fs::path relative = path.lexically_relative(fs::current_path());
  return relative.empty() || *relative.begin() == ".." ? path.string() : relative.string();
}

Scratch::Scratch() {
  std::string pattern = fs::absolute(fs::temp_directory_path()) / "branchsmith-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    throw Error(fmt::format("cannot make {}: {}", pattern, std::strerror(errno)));
  }
  path_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace branchsmith
