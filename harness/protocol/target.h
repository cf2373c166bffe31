// A target is a backend as it describes itself, in the head of its file in backends/targets/.
// Any other backend, of torch's or of a user's, has these defaults.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "oracles/fields.h"

namespace branchsmith::protocol {

// Where in a pipeline a difference can start.
enum class Stage : std::uint8_t { kUnlocated, kCapture, kSplit, kAten, kBackend };
BRANCHSMITH_NAMES(Stage, "unlocated", "capture", "split", "aten", "backend")

// What a target takes on the command line: options alone, or `--arch` too.
enum class Setting : std::uint8_t { kOptions, kArch };
BRANCHSMITH_NAMES(Setting, "options", "arch")

struct Target {
  std::string name;    // empty for the script's own backend
  std::string module;  // of its file, below branchsmith.backends
  std::string like;    // the target whose description it starts from, and whose bugs it shares
  Stage stage = Stage::kBackend;       // the last that it runs
  std::vector<std::string> lowerings;  // backends that each run its stage `aten` alone
  std::vector<std::string> devices;    // on which `doctor` tries it
  Setting setting = Setting::kOptions;
  bool is_in_torch = true;         // torch knows the name; otherwise the file has `make`
  bool is_front_end = false;       // it takes the place of torch.compile, and not of a backend
  bool splits = false;             // it splits graphs by itself
  bool has_own_generator = false;  // it draws random numbers in its own way
  bool is_interpreted = false;     // its kernels stand in for a GPU's, and are slow
  bool builds_kernels = false;     // with Inductor's C++ compiler, so that campaigns can batch them
  std::vector<std::string> options;  // that programs may set, as Policy::options
  std::string own_error;             // the type of the errors that only it raises
  std::string package;               // whose lines guide the search
  std::string requirement;           // what to install if it cannot be imported
  BRANCHSMITH_FIELDS(name, module, like, stage, lowerings, devices, setting, is_in_torch,
                     is_front_end, splits, has_own_generator, is_interpreted, builds_kernels,
                     options, own_error, package, requirement)
};

// By their stage, and then by their file. Throws Error for a description that is wrong.
const std::vector<Target>& BuiltInTargets();
Target TargetNamed(const std::string& name);

}  // namespace branchsmith::protocol
