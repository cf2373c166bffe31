// The entry point is an nn.Module, so capture starts from `__call__` and guards on `self`.
#include "generators/builder.h"

namespace branchsmith::generators::constructs {
namespace {

void MakeEntryModule(Builder& b) { b.program().functions[0].is_module = true; }

bool EntryIsModule(const Program& program) { return program.functions[0].is_module; }

}  // namespace

Construct Module() { return {.name = "module", .set_up = MakeEntryModule, .is_in = EntryIsModule}; }

}  // namespace branchsmith::generators::constructs
