// `with Mode():` around the compiled call, entered or left from one call to the next. Capture has
// to apply a mode that it did not see being entered, and guard on the stack of modes.
#include <algorithm>

#include "generators/builder.h"

namespace branchsmith::generators::constructs {
namespace {

bool ToggleMode(Builder& b, Call& call) {
  if (b.program().modes.empty()) return false;
  const std::size_t mode = b.rng().Below(b.program().modes.size());
  if (std::erase(call.modes, mode) == 0) call.modes.push_back(mode);
  return true;
}

void MaybeStartInMode(Builder& b) {
  if (b.rng().Percent(b.policy().first_call_in_mode_percent)) ToggleMode(b, b.program().calls[0]);
}

bool HasModeAroundCall(const Program& program) {
  return std::ranges::any_of(program.calls, [](const Call& call) { return !call.modes.empty(); });
}

}  // namespace

Construct ModeAroundCall() {
  return {.name = "mode_around_call",
          .set_up = MaybeStartInMode,
          .next_call = ToggleMode,
          .is_in = HasModeAroundCall};
}

}  // namespace branchsmith::generators::constructs
