// An operator that writes to its operand, which the caller or another view may hold.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteInPlace(Builder& b) {
  const std::optional<Applied> applied = ApplyRandom(b, kInPlace | kStatement);
  if (!applied) return false;
  return b.rng().Percent(70) ||
         Snippet(b).With("x", applied->input).Write("@r = `$x.sum();$x + 1;$x.clone()`");
}

const Registration kInPlaceConstruct({.weight = 24,
                                      .traits = kFitsDense | kWrites,
                                      .statement = WriteInPlace});

}  // namespace
}  // namespace branchsmith::generators
