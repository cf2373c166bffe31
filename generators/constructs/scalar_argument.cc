// A Python int or float argument that changes between calls. Dynamo first bakes it into the graph
// behind a guard, then makes it symbolic.
#include <algorithm>

#include "generators/builder.h"
#include "generators/data.h"

namespace branchsmith::generators::constructs {
namespace {

void AddScalarArgument(Builder& b) {
  b.AddEntryParameter(b.rng().Percent(b.policy().float_scalar_percent) ? Type::Float()
                                                                       : Type::Int());
}

bool ChangeScalar(Builder& b, Call& call) {
  const std::vector<Variable>& parameters = b.program().functions[0].parameters;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Type& type = b.program().TypeOf(parameters[i]);
    if (!type.IsNumber()) continue;
    const Data before = call.arguments[i];
    while (call.arguments[i] == before)
      call.arguments[i] = DrawArgument(b.rng(), b.policy(), type, call.rows);
    return true;
  }
  return false;
}

bool HasScalarArgument(const Program& program) {
  return std::ranges::any_of(program.functions[0].parameters,
                             [&](Variable each) { return program.TypeOf(each).IsNumber(); });
}

}  // namespace

Construct ScalarArgument() {
  return {.name = "scalar_argument",
          .set_up = AddScalarArgument,
          .next_call = ChangeScalar,
          .is_in = HasScalarArgument};
}

}  // namespace branchsmith::generators::constructs
