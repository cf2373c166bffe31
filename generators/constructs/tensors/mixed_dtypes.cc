// Inputs of several dtypes, so that results depend on promotion.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool SetUpMixedDtypes(Builder& b) {
  std::vector<Dtype>& dtypes = b.palette().dtypes;
  for (int left = b.rng().Within({2, 4}); left > 0; --left) {
    const auto dtype = static_cast<Dtype>(b.rng().Below(kDtypeNames.size()));
    if (b.policy().support.Allows(dtype)) dtypes.push_back(dtype);
  }
  return dtypes.size() > 1;
}

const Registration kMixedDtypesConstruct({.weight = 22, .set_up = SetUpMixedDtypes});

}  // namespace
}  // namespace branchsmith::generators
