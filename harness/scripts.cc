#include "harness/scripts.h"

#include <algorithm>
#include <set>

#include "harness/error.h"
#include "harness/records.h"

namespace branchsmith {
namespace {

std::vector<fs::path> ScriptsBelow(const fs::path& folder, const fs::path& out) {
  std::vector<fs::path> scripts;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    const std::string name = entry->path().filename();
    std::error_code ignored;
    const bool is_foreign = name.starts_with('.') ||
                            fs::equivalent(*entry, out / "findings", ignored) ||
                            fs::exists(entry->path() / "pyvenv.cfg", ignored);
    if (is_foreign) {
      entry.disable_recursion_pending();
    } else if (name.ends_with(".py") && name != "__init__.py" && entry->is_regular_file()) {
      scripts.push_back(entry->path());
    }
  }
  std::ranges::sort(scripts);
  return scripts;
}

}  // namespace

std::vector<Script> FindScripts(const std::vector<std::string>& paths, const fs::path& out) {
  std::vector<Script> scripts;
  std::set<fs::path> seen;
  for (const std::string& path : paths) {
    if (!fs::exists(path)) throw Error("no such file or folder: " + path);
    const std::vector<fs::path> files =
        fs::is_directory(path) ? ScriptsBelow(path, out) : std::vector<fs::path>{path};
    if (files.empty()) throw Error("no .py files in " + path + "; a notebook has to be named");
    for (const fs::path& file : files) {
      // A folder's `..` is resolved, but not a link's own name, which the script may look at.
      const fs::path absolute = fs::absolute(file);
      const bool goes_up = std::ranges::count(absolute, fs::path("..")) > 0;
      const fs::path clean = goes_up ? fs::canonical(absolute.parent_path()) / file.filename()
                                     : absolute.lexically_normal();
      if (ValidText(clean) != clean)
        throw Error("the path is not valid UTF-8: " + ValidText(clean));
      if (seen.insert(clean).second) scripts.push_back({.name = file, .path = clean});
    }
  }
  return scripts;
}

}  // namespace branchsmith
