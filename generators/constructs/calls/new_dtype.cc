// The same values in another dtype.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool ChangeNewDtype(Builder& b, Call& call) {
  const std::optional<Id> id = TensorArgument(b);
  const auto dtype = static_cast<Dtype>(
      b.rng().Within({static_cast<int>(Dtype::kInt32), static_cast<int>(Dtype::kFloat64)}));
  if (!id || dtype == b[*id].type.dtype || !b.policy().support.dtypes.empty()) return false;
  call.changes = {fmt::format("@{0} = ${0}.to({1})", *id, Spelled(dtype))};
  return true;
}

const Registration kNewDtypeConstruct({.weight = 6, .next_call = ChangeNewDtype});

}  // namespace
}  // namespace branchsmith::generators
