// One node of Python's `ast`, as a worker sends it.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "oracles/fields.h"

namespace branchsmith::protocol {

struct SyntaxNode {
  std::string kind;   // such as "Call"
  std::string field;  // of its parent, such as "args"
  int parent = -1;
  // The identifier that it holds or binds, the class of its operator, or its constant's type.
  std::string name;
  bool is_target = false;
  std::size_t begin = 0;  // in bytes; both 0 where Python records no place
  std::size_t end = 0;
  BRANCHSMITH_FIELDS(kind, field, parent, name, is_target, begin, end)
};

// Whether each node but the first comes after its parent.
inline bool IsTree(const std::vector<SyntaxNode>& nodes) {
  for (int index = 0; const SyntaxNode& node : nodes) {
    if (node.parent >= index || node.parent < (index == 0 ? -1 : 0)) return false;
    ++index;
  }
  return true;
}

}  // namespace branchsmith::protocol
