#include "harness/triage/cause/kept_files.h"

namespace branchsmith::triage {

KeptFiles::KeptFiles(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    if (!fs::is_regular_file(path)) continue;
    kept_.push_back(
        {path, scratch_.path() / std::to_string(kept_.size()), fs::last_write_time(path)});
    fs::copy_file(path, kept_.back().copy);
  }
}

void KeptFiles::Restore() noexcept {
  for (const Kept& each : kept_) {
    std::error_code ignored;
    if (fs::last_write_time(each.file, ignored) == each.written) continue;
    fs::create_directories(each.file.parent_path(), ignored);
    fs::copy_file(each.copy, each.file, fs::copy_options::overwrite_existing, ignored);
    fs::last_write_time(each.file, each.written, ignored);
  }
}

}  // namespace branchsmith::triage
