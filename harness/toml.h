// TOML files, seen as JSON so that records can be read from them.
#pragma once

#include <string>

#include "harness/files.h"
#include "harness/records.h"

namespace branchsmith {

// Throws Error with the file, the line and the cause.
Json ParseToml(const std::string& text, const fs::path& path);
inline Json ReadToml(const fs::path& path) { return ParseToml(ReadFile(path), path); }
// From between the lines `# /// KIND` and `# ///` of a Python file, as in inline script metadata.
// Empty if it has none.
Json TomlInComment(const fs::path& file, const std::string& kind);
// Takes objects of strings, integers, booleans and arrays of strings.
std::string TomlOf(const Json& tables);

}  // namespace branchsmith
