// Files as wholes. Every function throws Error, naming the file.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace branchsmith {

namespace fs = std::filesystem;

std::string ReadFile(const fs::path& path);
// Makes the folder if need be. The old file stays whole until the new one is. Throws WriteError.
void WriteFile(const fs::path& path, std::string_view text);

// For a stored file whose format is `found`, when this release reads up to `known`.
void RefuseIfNewer(const fs::path& file, int found, int known);

inline bool IsNotebook(const fs::path& path) { return path.extension() == ".ipynb"; }

// The file that this program's stdin comes from, which every run of a script then reads. Empty for
// a terminal or a pipe.
fs::path InputFile();

// The folder of the Python package, in whose bin/ this program lies.
fs::path PackageFolder();

// Relative to the working folder, if it lies below it.
std::string Displayed(const fs::path& path);

// A temporary folder that goes with its owner.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace branchsmith
