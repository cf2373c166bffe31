// Which of a program's variables are printed, and what they are called.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "generators/ir/ir.h"

namespace branchsmith::generators {

class Names {
 public:
  explicit Names(const Program& program);

  // Those with this home, each after the ones that its initial value mentions.
  [[nodiscard]] std::vector<Id> In(Home home) const;
  [[nodiscard]] const std::vector<Id>& parameters() const { return parameters_; }
  // False for a change to a variable that the entry point cannot reach, which is not printed.
  [[nodiscard]] bool HasEffect(const Code& change) const;
  [[nodiscard]] const std::string& operator[](Id id) const { return names_.at(id); }

 private:
  void Add(const std::vector<Mention>& mentions);

  const Program& program_;
  std::map<Id, std::string> names_;
  std::map<std::string, int> uses_;
  std::vector<Id> order_;
  std::vector<Id> parameters_;
};

}  // namespace branchsmith::generators
