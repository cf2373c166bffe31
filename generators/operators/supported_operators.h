// The operators and dtypes that a backend supports, to which programs can be limited.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "generators/ir/ir.h"

namespace branchsmith::generators {

// The identifiers in Python code, apart from the names of keyword arguments.
std::vector<std::string_view> Identifiers(std::string_view code);

// Matches text, and so may find too many: `members.add(1)` counts as `add`.
std::set<std::string> OperatorsIn(std::string_view code, const std::vector<Variable>& variables);

// The same, and whatever else the code calls as a method or takes from torch.
std::set<std::string> CalledIn(std::string_view code, const std::vector<Variable>& variables);

// An empty set allows everything.
struct Support {
  [[nodiscard]] bool Allows(Dtype dtype) const { return dtypes.empty() || dtypes.contains(dtype); }
  [[nodiscard]] bool Allows(std::string_view name) const {
    return operators.empty() || operators.contains(name);
  }
  [[nodiscard]] bool AllowsCode(std::string_view code,
                                const std::vector<Variable>& variables) const;

  std::set<std::string, std::less<>> operators;  // names from the operator table
  std::set<Dtype> dtypes;
  std::vector<std::string> without_keywords;
};

}  // namespace branchsmith::generators
