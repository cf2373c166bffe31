// A construct is one thing that a program can do. Each is a file in constructs/FAMILY/, which
// registers itself.
#pragma once

#include <array>
#include <cstdint>
#include <source_location>
#include <string_view>
#include <vector>

#include "generators/ir/ir.h"

namespace branchsmith::generators {

class Builder;

inline constexpr auto kFamilies = std::to_array<std::string_view>(
    {"calls", "control", "graphs", "overrides", "state", "tensors"});

enum Trait : std::uint16_t {
  kIsPure = 1U << 0U,  // may stand in a $PURE block
  kBreaks = 1U << 1U,  // usually breaks the graph
  // On every torch version it breaks the graph only at its conditions and at lines that end in
  // "# may break", and runs the same operators compiled as eagerly. If all of a program's
  // constructs have this trait, anything else is a finding.
  kIsPredictable = 1U << 2U,
  kIsBasic = 1U << 3U,      // every program may use it
  kWrites = 1U << 4U,       // changes an existing tensor in place
  kFitsDense = 1U << 5U,    // dense programs use it, as they do the family "graphs"
  kProbes = 1U << 6U,       // runs the program while it writes, so several drafts would be dear
  kIsForExport = 1U << 7U,  // other programs use it only if it is their focus
  kIsForCaches = 1U << 8U,  // likewise, for those whose backend keeps nothing on disk
};

// A hook that returns false did not fit, and what it did is undone.
struct Construct {
  std::string_view name;
  std::string_view family;
  // Relative to the other constructs with a `statement` hook, or with a `next_call` hook. A
  // construct with neither is a setting, and its weight is the percentage of programs that get it.
  int weight = 0;
  unsigned traits = 0;
  // Writes statements at the builder's position.
  bool (*statement)(Builder&) = nullptr;
  // Says how the next call differs from the last.
  bool (*next_call)(Builder&, Call&) = nullptr;
  // Run before the first statement is written, and after the last.
  bool (*set_up)(Builder&) = nullptr;
  bool (*finish)(Builder&) = nullptr;

  [[nodiscard]] bool Is(Trait trait) const { return (traits & trait) != 0; }
  [[nodiscard]] bool NeedsDense() const { return family == "graphs"; }
};

// Adds a construct to Constructs(), named after the file that registers it: control/branch.cc is
// "branch" of the family "control". Stored programs and options such as --focus use that name.
struct Registration {
  explicit Registration(Construct construct,
                        std::source_location file = std::source_location::current());
};

// Sorted by name.
const std::vector<Construct>& Constructs();
// Null for a name that this release does not have.
const Construct* ConstructNamed(std::string_view name);
// False for an unknown name.
bool HasTrait(std::string_view name, Trait trait);

}  // namespace branchsmith::generators
