// A TorchFunctionMode that passes every call on. It must change nothing, wherever it is active.
#include "generators/builder.h"

namespace branchsmith::generators::constructs {
namespace {

void AddForwardingMode(Builder& b) { b.program().modes.push_back({Mode::Kind::kForward}); }

bool HasForwardingMode(const Program& program) { return HasMode(program, Mode::Kind::kForward); }

}  // namespace

Construct ForwardingMode() {
  return {.name = "forwarding_mode", .set_up = AddForwardingMode, .is_in = HasForwardingMode};
}

}  // namespace branchsmith::generators::constructs
