// The next call has other values in tensors of the same size. It passes the same guards, and may
// take another path. It can follow any call.
#include "generators/builder.h"
#include "generators/data.h"

namespace branchsmith::generators::constructs {
namespace {

bool ChangeValues(Builder& b, Call& call) {
  const Data before = call.arguments[0];
  while (call.arguments[0] == before) RedrawTensors(b.rng(), b.policy(), b.program(), call);
  return true;
}

bool HasNewValues(const Program& program) {
  return AnyStep(program, [](const Call& before, const Call& after) {
    return before.rows == after.rows && before.arguments[0] != after.arguments[0];
  });
}

}  // namespace

Construct NewValues() {
  return {.name = "new_values", .next_call = ChangeValues, .is_in = HasNewValues};
}

}  // namespace branchsmith::generators::constructs
