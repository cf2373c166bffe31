#include "generators/builder.h"

#include <gtest/gtest.h>

#include "generators/control_flow.h"
#include "generators/printer.h"

namespace branchsmith::generators {
namespace {

// Whether some way onward from code[index] computes with `variable` or returns it.
bool IsUsedAfter(const Code& code, std::size_t index, Variable variable) {
  int entered = 0;  // blocks opened since `index`
  for (std::size_t i = index + 1; i < code.size(); ++i) {
    if (code[i].Reads(variable) && !code[i].Is<BeginIf>()) return true;
    if (entered == 0 && code[i].Is<Return>()) break;
    if (entered == 0 && code[i].Is<Else>()) i = BlockOf(code, i).end;
    if (entered > 0 && code[i].ClosesBlock()) --entered;
    if (code[i].OpensBlock()) ++entered;
  }
  return false;
}

// A wrong value that reaches no result is a bug that no oracle can see.
TEST(Builder, UsesEveryValueThatItComputes) {
  const Policy policy;
  for (std::uint64_t index = 0; index < 2000; ++index) {
    Rng rng(1, index);
    const Program program = Builder(rng, policy).Build();
    for (const Function& function : program.functions) {
      for (std::size_t i = 0; i < function.code.size(); ++i) {
        const Instruction& instruction = function.code[i];
        if (instruction.outputs.empty() || instruction.Is<BeginFor>()) continue;
        ASSERT_TRUE(IsUsedAfter(function.code, i, instruction.outputs[0]))
            << "instruction " << i << " of a function in\n"
            << Print(program, "eager").source;
      }
    }
  }
}

}  // namespace
}  // namespace branchsmith::generators
