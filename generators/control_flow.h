// Questions about the blocks and branches of well-nested code.
#pragma once

#include <cstddef>
#include <vector>

#include "generators/ir.h"

namespace branchsmith::generators {

// The instructions from `begin` up to, but without, `end`.
struct Span {
  [[nodiscard]] std::size_t Size() const { return end - begin; }

  std::size_t begin = 0;
  std::size_t end = 0;
};

// The block that code[opener] opens. Its `end` is the Else or End that closes it.
Span BlockOf(const Code& code, std::size_t opener);

struct Arms {
  Span taken;
  Span otherwise;  // empty without an Else; either way its `end` is the branch's End
};

Arms ArmsOf(const Code& code, std::size_t branch);

// Whether code[index] is a branch that fills an else block.
bool IsElif(const Code& code, std::size_t index);

// Every branch that the entry point can reach, each after those that run before it.
std::vector<Site> Branches(const Program& program);

// The deepest nesting of branches within one function. An elif adds nothing to it.
int BranchDepth(const Program& program);

// How many calls with different data must enter `span` to take each branch in it both ways.
int CallsNeeded(const Program& program, const Code& code, Span span);

}  // namespace branchsmith::generators
