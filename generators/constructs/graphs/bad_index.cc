// A last call with an index that is out of range, which must be refused and not followed.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool FinishBadIndex(Builder& b) {
  Program& program = b.program();
  const auto is_index = [&](const Mention& each) {
    return b[each.variable].flavour == Flavour::kIndex;
  };
  if (std::ranges::none_of(Mentions(program.statements), is_index)) return false;
  program.calls.push_back({.construct = "bad_index",
                           .values = 1,
                           .contexts = {"contextlib.suppress(Exception)"},
                           .inputs = Inputs::kBadIndex});
  return true;
}

const Registration kBadIndexConstruct({.weight = 25, .finish = FinishBadIndex});

}  // namespace
}  // namespace branchsmith::generators
