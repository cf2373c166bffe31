// A construct is one thing that a program can do. Each has a file in constructs/, a line here
// and in construct.cc, and its odds in policy.h.
#pragma once

#include <string_view>
#include <vector>

#include "generators/ir.h"

namespace branchsmith::generators {

class Builder;

// Any of the three hooks may be null. One that returns false did not fit and has changed nothing.
struct Construct {
  std::string_view name;
  // Runs once, before any code is written.
  void (*set_up)(Builder&) = nullptr;
  // Writes a statement at the builder's position.
  bool (*statement)(Builder&) = nullptr;
  // Turns a copy of the last call into the next one.
  bool (*next_call)(Builder&, Call&) = nullptr;
  // Asks the finished program, since calibration can fold a construct away.
  bool (*is_in)(const Program&) = nullptr;
};

// In the order in which they are set up.
const std::vector<Construct>& Constructs();

// For `is_in`: whether the predicate holds for some call and the one after it.
bool AnyStep(const Program& program, bool (*predicate)(const Call& before, const Call& after));

bool HasMode(const Program& program, Mode::Kind kind);

namespace constructs {

Construct Module();
Construct Decorator();
Construct ModuleCompile();
Construct ForwardingMode();
Construct RewritingMode();
Construct PostprocessingMode();
Construct PlainOperation();
Construct InPlace();
Construct MaskedSelect();
Construct ModuleState();
Construct Branch();
Construct NestedBranches();
Construct ElifChain();
Construct EarlyReturn();
Construct ForLoop();
Construct Callee();
Construct Submodule();
Construct ModeBlock();
Construct NewValues();
Construct RepeatedCall();
Construct NewSize();
Construct ScalarArgument();
Construct ModeAroundCall();

}  // namespace constructs
}  // namespace branchsmith::generators
