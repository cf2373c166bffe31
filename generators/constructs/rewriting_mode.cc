// A TorchFunctionMode that calls one operator in place of another, such as mul for add. The result
// shows exactly which operations ran under it.
#include <algorithm>

#include "generators/builder.h"
#include "generators/expressions.h"

namespace branchsmith::generators::constructs {
namespace {

bool IsRewritable(const Operator& op) {
  return IsPlain(op) && ModeMayTarget(op) &&
         std::ranges::any_of(Operators(),
                             [&](const Operator& other) { return CanReplace(op, other); });
}

void AddRewritingMode(Builder& b) {
  const Operator& target = *DrawOperator(b, IsRewritable);
  const Operator& replacement =
      *DrawOperator(b, [&](const Operator& op) { return CanReplace(target, op); });
  b.program().modes.push_back({Mode::Kind::kRewrite, &target, &replacement});
}

bool HasRewritingMode(const Program& program) { return HasMode(program, Mode::Kind::kRewrite); }

}  // namespace

Construct RewritingMode() {
  return {.name = "rewriting_mode", .set_up = AddRewritingMode, .is_in = HasRewritingMode};
}

}  // namespace branchsmith::generators::constructs
