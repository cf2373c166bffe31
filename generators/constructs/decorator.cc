// `@torch.compile` on the function, or on `forward`, in place of a call of `torch.compile`.
#include "generators/builder.h"

namespace branchsmith::generators::constructs {
namespace {

void UseDecorator(Builder& b) { b.program().compile_style = CompileStyle::kDecorator; }

bool UsesDecorator(const Program& program) {
  return program.compile_style == CompileStyle::kDecorator;
}

}  // namespace

Construct Decorator() {
  return {.name = "decorator", .set_up = UseDecorator, .is_in = UsesDecorator};
}

}  // namespace branchsmith::generators::constructs
