// The next call has another number of rows. Dynamo recompiles with a symbolic size, except for a
// size of one, which it specialises.
#include "generators/builder.h"
#include "generators/data.h"

namespace branchsmith::generators::constructs {
namespace {

bool ChangeSize(Builder& b, Call& call) {
  if (b.full_type().shape[0] != kRows) return false;
  const int rows = b.rng().Within({1, kMaxRows - 1});
  call.rows = rows < call.rows ? rows : rows + 1;
  RedrawTensors(b.rng(), b.policy(), b.program(), call);
  return true;
}

bool HasNewSize(const Program& program) {
  return AnyStep(program,
                 [](const Call& before, const Call& after) { return before.rows != after.rows; });
}

}  // namespace

Construct NewSize() { return {.name = "new_size", .next_call = ChangeSize, .is_in = HasNewSize}; }

}  // namespace branchsmith::generators::constructs
