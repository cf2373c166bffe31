// Sizes around a vector width, which give a kernel both a main loop and a tail.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool SetUpWideShapes(Builder& b) {
  b.palette().sizes = {2, 8, 9, 17, 33};
  b.palette().ranks = {1, 2, 2};
  return true;
}

const Registration kWideShapesConstruct({.weight = 7, .set_up = SetUpWideShapes});

}  // namespace
}  // namespace branchsmith::generators
