// Empty and 0-d tensors and sizes of one, which compilers specialise on.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool SetUpDegenerateShapes(Builder& b) {
  Palette& palette = b.palette();
  palette.sizes.insert(palette.sizes.end(), {1, 1});
  palette.ranks.insert(palette.ranks.end(), {0, 0});
  palette.rows = b.rng().Pick(std::array{0, 1, palette.rows, palette.rows});
  return true;
}

const Registration kDegenerateShapesConstruct({.weight = 7, .set_up = SetUpDegenerateShapes});

}  // namespace
}  // namespace branchsmith::generators
