// Copies parts of another program into the one being built.
#pragma once

#include <functional>

#include "generators/build/builder.h"

namespace branchsmith::generators {

// A local that the copy lacks at this place is replaced by a value of the same type.
class Grafter {
 public:
  Grafter(Builder& b, const Program& source) : b_(b), source_(source) {}

  // `copy_block` is asked for each nested block. With `reconnects`, the tensors that the statement
  // reads are picked anew. False, and nothing is added, if it does not fit here.
  bool Copy(const Statement& statement, const std::function<void(const Block&)>& copy_block,
            bool reconnects = false);
  // Code that mentions no local.
  Code Import(std::string_view code);
  // Has the copy of each result returned as well.
  void ObserveResults();

 private:
  Id Import(Id id);
  Id ForReading(Id id, bool reconnects);
  Id ForBinding(Id id);

  Builder& b_;
  const Program& source_;
};

}  // namespace branchsmith::generators
