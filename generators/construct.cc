#include "generators/construct.h"

#include <algorithm>

namespace branchsmith::generators {

const std::vector<Construct>& Constructs() {
  static const std::vector<Construct> all = {
      constructs::Module(),         constructs::Decorator(),      constructs::ModuleCompile(),
      constructs::ForwardingMode(), constructs::RewritingMode(),  constructs::PostprocessingMode(),
      constructs::PlainOperation(), constructs::InPlace(),        constructs::MaskedSelect(),
      constructs::ModuleState(),    constructs::Branch(),         constructs::NestedBranches(),
      constructs::ElifChain(),      constructs::EarlyReturn(),    constructs::ForLoop(),
      constructs::Callee(),         constructs::Submodule(),      constructs::ModeBlock(),
      constructs::NewValues(),      constructs::RepeatedCall(),   constructs::NewSize(),
      constructs::ScalarArgument(), constructs::ModeAroundCall(),
  };
  return all;
}

bool AnyStep(const Program& program, bool (*predicate)(const Call& before, const Call& after)) {
  return std::ranges::adjacent_find(program.calls, predicate) != program.calls.end();
}

bool HasMode(const Program& program, Mode::Kind kind) {
  return std::ranges::count(program.modes, kind, &Mode::kind) > 0;
}

}  // namespace branchsmith::generators
