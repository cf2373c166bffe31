#include "generators/data.h"

#include <array>

namespace branchsmith::generators {
namespace {

double DrawNumber(Rng& rng, int limit, int fraction_percent) {
  if (rng.Percent(fraction_percent)) return rng.Within({-limit, limit - 1}) + 0.5;
  return rng.Within({-limit, limit});
}

std::vector<std::size_t> TensorPositions(const Program& program) {
  const std::vector<Variable>& parameters = program.functions[0].parameters;
  std::vector<std::size_t> positions;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (program.TypeOf(parameters[i]).IsTensor()) positions.push_back(i);
  }
  return positions;
}

}  // namespace

Data DrawArgument(Rng& rng, const Policy& policy, const Type& type, int rows) {
  const int fraction_percent = type.kind == Type::Kind::kInt ? 0 : policy.fraction_percent;
  Data data(ElementCount(type.shape, rows));
  for (double& value : data) {
    value = DrawNumber(rng, static_cast<int>(kDataRange.magnitude), fraction_percent);
  }
  return data;
}

Data DrawAttribute(Rng& rng, const Policy& policy, const Shape& shape) {
  Data data(ElementCount(shape, 1));
  for (double& value : data) {
    while (value == 0) {
      value = DrawNumber(rng, policy.max_attribute_magnitude, policy.fraction_percent);
    }
  }
  return data;
}

void RedrawTensors(Rng& rng, const Policy& policy, const Program& program, Call& call) {
  for (const std::size_t i : TensorPositions(program)) {
    const Type& type = program.TypeOf(program.functions[0].parameters[i]);
    call.arguments[i] = DrawArgument(rng, policy, type, call.rows);
  }
}

void NudgeTensors(Rng& rng, const Program& program, Call& call) {
  constexpr std::array kNudges = {-1.0, -0.5, 0.5, 1.0};
  for (const std::size_t i : TensorPositions(program)) {
    Data& data = call.arguments[i];
    const std::size_t certain = rng.Below(data.size());
    for (std::size_t element = 0; element < data.size(); ++element) {
      if (element != certain && rng.Percent(50)) continue;
      const double nudge = rng.Pick(kNudges);
      data[element] += kDataRange.Holds(data[element] + nudge) ? nudge : -nudge;
    }
  }
}

}  // namespace branchsmith::generators
