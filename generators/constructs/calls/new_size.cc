// Another number of rows, which makes that size symbolic.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool ChangeNewSize(Builder& b, Call& call) {
  const auto has_rows = [](const Variable& each) {
    return std::ranges::count(each.type.shape, kRows) > 0;
  };
  if (std::ranges::none_of(b.program().variables, has_rows)) return false;
  call.rows = b.rng().Pick(std::array{2, 3, 4, 5, 5, 6, 1});
  // The second size compiles a dynamic graph. A third shows whether it baked in the second.
  if (b.rng().Percent(85)) {
    b.program().calls.push_back(call);
    call.rows = call.rows % 5 + 2;
  }
  return true;
}

const Registration kNewSizeConstruct({.weight = 14,
                                      .traits = kIsPredictable,
                                      .next_call = ChangeNewSize});

}  // namespace
}  // namespace branchsmith::generators
