// Sizes past which work is refused. docs/limits.md lists these and the others.
#pragma once

#include <cstddef>
#include <string_view>

#include "harness/files.h"

namespace branchsmith {

// Seconds for one run of a user's script, unless --timeout says otherwise.
inline constexpr double kScriptTimeout = 600;
constexpr std::size_t kMiB = std::size_t{1} << 20;

constexpr std::size_t kLargestScript = 8 * kMiB;
// Larger, since a notebook is mostly the pictures in its outputs.
constexpr std::size_t kLargestNotebook = 256 * kMiB;
constexpr std::size_t kLargestMessage = 512 * kMiB;
// For JSON, where copying a value takes a stack frame for each level.
constexpr int kDeepestNesting = 256;
// What one run may use unless --memory is given.
constexpr double kShareOfMemory = 0.9;

// Both throw Error past the limit. Shallow returns JSON text that is not nested too deeply.
void RefuseIfTooLarge(const fs::path& script);
std::string_view Shallow(std::string_view json, std::string_view origin);

double DefaultMemoryGiB();

}  // namespace branchsmith
