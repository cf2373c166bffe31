// Copies parts of another program into the one being built.
#pragma once

#include <functional>

#include "generators/build/builder.h"

namespace branchsmith::generators {

// Where a copied statement reads a local that is not defined here, it gets one of the same type.
class Grafter {
 public:
  Grafter(Builder& b, const Program& source) : b_(b), source_(source) {}

  // `copy_block` is called for each nested block. With `picks_new_operands`, the tensors that the
  // statement reads are picked anew. False, and nothing is added, if it does not fit here.
  bool Copy(const Statement& statement, const std::function<void(const Block&)>& copy_block,
            bool picks_new_operands = false);
  // Copies code that mentions no local, with the variables that it needs.
  Code Import(std::string_view code);
  // Makes the new program return its copies of the source's results.
  void ObserveResults();

 private:
  Id Import(Id id);
  Id ForReading(Id id, bool picks_new_operands);
  Id ForBinding(Id id);

  Builder& b_;
  const Program& source_;
};

}  // namespace branchsmith::generators
