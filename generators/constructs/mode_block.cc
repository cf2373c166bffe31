// `with Mode():` inside compiled code. Capture has to apply the mode to the block and to nothing
// else, whatever the block holds.
#include "generators/builder.h"

namespace branchsmith::generators::constructs {
namespace {

bool WriteModeBlock(Builder& b) {
  if (b.program().modes.empty() || !b.HasRoom(/*blocks=*/1, /*branches=*/0)) return false;
  const std::size_t mode = b.rng().Below(b.program().modes.size());
  if (b.InMode(mode)) return false;
  b.OpenWith(mode);
  b.Statements(b.policy().mode_block_statements);
  b.Close();
  return true;
}

bool HasModeBlock(const Program& program) { return Contains<BeginWith>(program); }

}  // namespace

Construct ModeBlock() {
  return {.name = "mode_block", .statement = WriteModeBlock, .is_in = HasModeBlock};
}

}  // namespace branchsmith::generators::constructs
