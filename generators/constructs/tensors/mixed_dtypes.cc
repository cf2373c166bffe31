// Inputs of several dtypes, so that results depend on promotion.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool SetUpMixedDtypes(Builder& b) {
  using enum Dtype;
  std::vector<Dtype>& dtypes = b.palette().dtypes;
  for (int left = b.rng().Within({2, 4}); left > 0; --left) {
    const auto dtype = b.rng().Pick(
        std::array{kBool, kUint8, kInt8, kInt32, kInt64, kBfloat16, kFloat16, kFloat32, kFloat64});
    if (b.policy().support.Allows(dtype)) dtypes.push_back(dtype);
  }
  return dtypes.size() > 1;
}

const Registration kMixedDtypesConstruct({.weight = 22, .set_up = SetUpMixedDtypes});

}  // namespace
}  // namespace branchsmith::generators
