// The same call again. Every guard has to pass, so nothing may be compiled.
#include "generators/builder.h"

namespace branchsmith::generators::constructs {
namespace {

bool RepeatCall(Builder& b, Call& call) {
  const std::vector<Call>& calls = b.program().calls;
  return calls.size() < 2 || calls[calls.size() - 2] != call;
}

bool HasRepeatedCall(const Program& program) {
  return AnyStep(program, [](const Call& before, const Call& after) { return before == after; });
}

}  // namespace

Construct RepeatedCall() {
  return {.name = "repeated_call", .next_call = RepeatCall, .is_in = HasRepeatedCall};
}

}  // namespace branchsmith::generators::constructs
