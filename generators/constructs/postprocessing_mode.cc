// A TorchFunctionMode that shifts or scales one operator's result. Unlike a rewrite, it also shows
// how many times the mode saw each operation.
#include "generators/builder.h"
#include "generators/expressions.h"

namespace branchsmith::generators::constructs {
namespace {

void AddPostprocessingMode(Builder& b) {
  const Operator& target =
      *DrawOperator(b, [](const Operator& op) { return IsPlain(op) && ModeMayTarget(op); });
  const Operator& step = *DrawOperator(b, [](const Operator& op) {
    return IsPlain(op) && op.Has(Spelling::kInfix) && op.Takes(Slot::kOperand);
  });
  const double literal = b.rng().Pick(LiteralsFor(Slot::kOperand));
  b.program().modes.push_back({Mode::Kind::kPostprocess, &target, &step, literal});
}

bool HasPostprocessingMode(const Program& program) {
  return HasMode(program, Mode::Kind::kPostprocess);
}

}  // namespace

Construct PostprocessingMode() {
  return {.name = "postprocessing_mode",
          .set_up = AddPostprocessingMode,
          .is_in = HasPostprocessingMode};
}

}  // namespace branchsmith::generators::constructs
