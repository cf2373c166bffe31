// Dynamic shapes, with one size that crosses the vector widths from call to call.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool FinishVaryingSize(Builder& b) {
  Program& program = b.program();
  const std::optional<Id> input = TensorArgument(b);
  if (!input || b[*input].type.shape.empty()) return false;
  const int size = b.rng().Pick(b[*input].type.shape);
  if (size < 2 || size > 256) return false;
  for (Variable& each : program.variables) {
    if (each.is_renewed) std::ranges::replace(each.type.shape, size, kRows);
  }
  program.options += ", dynamic=True";
  // No smaller ones, in which the indices would be out of range.
  const std::array sizes = {size, size + b.rng().Within({1, 7}), (size + 32) / 32 * 32};
  for (std::size_t call = 0; call < program.calls.size(); ++call)
    program.calls[call].rows = sizes.at(call % 3);
  return true;
}

const Registration kVaryingSizeConstruct({.weight = 5, .finish = FinishVaryingSize});

}  // namespace
}  // namespace branchsmith::generators
