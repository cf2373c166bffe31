// `for` over a range. Dynamo unrolls it, but cannot resume inside it: a branch in the body sends
// the whole frame back to eager, and what the frame calls is then compiled piece by piece.
#include "generators/builder.h"

namespace branchsmith::generators::constructs {
namespace {

bool WriteForLoop(Builder& b) {
  if (!b.HasRoom(/*blocks=*/1, /*branches=*/0)) return false;
  b.OpenFor(b.rng().Within(b.policy().loop_trips));
  b.Statements();
  b.Close();
  return true;
}

bool HasForLoop(const Program& program) { return Contains<BeginFor>(program); }

}  // namespace

Construct ForLoop() { return {.name = "for_loop", .statement = WriteForLoop, .is_in = HasForLoop}; }

}  // namespace branchsmith::generators::constructs
