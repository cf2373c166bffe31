// `if`, `elif` and perhaps `else`. The second condition is the first thing that a resume function
// does, so its graph holds nothing else.
#include <algorithm>

#include "generators/builder.h"
#include "generators/control_flow.h"
#include "generators/expressions.h"

namespace branchsmith::generators::constructs {
namespace {

bool WriteElifChain(Builder& b) {
  if (!b.HasRoom(/*blocks=*/2, /*branches=*/2)) return false;
  OpenDrawnIf(b);
  ApplyDrawn(b, *DrawOperator(b, IsPlain));
  b.OpenElse();
  WriteDrawnIf(b);
  b.Close();
  return true;
}

bool HasElifChain(const Program& program) {
  return std::ranges::any_of(Branches(program), [&](Site site) {
    return IsElif(program.functions[site.function].code, site.index);
  });
}

}  // namespace

Construct ElifChain() {
  return {.name = "elif_chain", .statement = WriteElifChain, .is_in = HasElifChain};
}

}  // namespace branchsmith::generators::constructs
