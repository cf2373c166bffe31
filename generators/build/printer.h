// From the IR to a standalone Python script.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "generators/ir/ir.h"

namespace branchsmith::generators {

enum class Purpose : std::uint8_t {
  kTest,
  // Reports each condition's value to `__sample__`, and prints no results. It always has backward
  // passes, because AOTAutograd traces one whether or not the program asks for it.
  kProbe,
  kDescribing,  // the same without compiling, and it passes its results to `__describe__`
  kVocabulary,  // only to be read: it has none of the words with which a dense program makes its
                // data
};

struct PrintSettings {
  std::string backend = "eager";
  std::string device = "cpu";
  Purpose purpose = Purpose::kTest;
};

// The first line of a script that says where it may break.
inline constexpr std::string_view kMarkedHeading = "# branchsmith: breaks are marked";

// How a program for a GPU starts. TF32 would widen the rounding bound a thousandfold, and torch has
// an older and a newer way to switch it off, neither of which sets all that the other does.
inline constexpr std::array<std::string_view, 3> kTf32Off = {
    "torch.set_float32_matmul_precision('highest')", "torch.backends.cudnn.allow_tf32 = False",
    "torch.backends.cudnn.fp32_precision = 'ieee'"};

// What a line of the script was printed for.
struct Origin {
  std::optional<std::size_t> statement;
  std::optional<std::size_t> call;
  bool is_backward = false;
};

struct ConditionSite {
  std::size_t statement = 0;
  std::size_t index = 0;
};

struct Script {
  std::string source;
  bool is_marked = false;                 // it says where it may break
  std::vector<Origin> lines;              // from line 1
  std::vector<ConditionSite> conditions;  // by the number that `__sample__` gets
};

Script Print(const Program& program, const PrintSettings& settings);

}  // namespace branchsmith::generators
