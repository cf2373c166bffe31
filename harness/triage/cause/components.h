// The parts of Inductor that can be switched off, from backends/torch_hooks/components.toml.
#pragma once

#include <string>
#include <vector>

#include "harness/protocol/patch.h"

namespace branchsmith::triage {

inline constexpr const char* kVectorisation = "vectorisation";

// That file describes the fields.
struct Component {
  std::string name;
  std::string part_of;
  bool has_members = false;
  bool is_in_aten = false;
  bool groups = false;
  std::vector<std::string> imports;
  std::string code;
  protocol::Patches patches;
  BRANCHSMITH_FIELDS(name, part_of, has_members, is_in_aten, groups, imports, code, patches)
};

// Those that act last come first, and each is followed by its parts.
const std::vector<Component>& Components();

}  // namespace branchsmith::triage
