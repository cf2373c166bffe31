// `model.compile()`, which compiles a module in place and leaves no wrapper around it.
#include "generators/builder.h"

namespace branchsmith::generators::constructs {
namespace {

void UseModuleCompile(Builder& b) {
  if (b.InModule()) b.program().compile_style = CompileStyle::kModuleMethod;
}

bool UsesModuleCompile(const Program& program) {
  return program.compile_style == CompileStyle::kModuleMethod;
}

}  // namespace

Construct ModuleCompile() {
  return {.name = "module_compile", .set_up = UseModuleCompile, .is_in = UsesModuleCompile};
}

}  // namespace branchsmith::generators::constructs
