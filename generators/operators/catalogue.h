// What the torch under test says about itself: the operators of its OpInfo database, and the
// functions from which Inductor's rewrites are traced. So a new release brings its new ones.
#pragma once

#include <string>
#include <vector>

#include "generators/ir/type.h"
#include "generators/rng.h"

namespace branchsmith::generators {

struct SampleOperand {
  Type type;
  Interval range;       // of its values, as Variable::range
  std::string literal;  // if random values would not do, as for a matrix that must be definite
};

struct Sample {
  // Lines of Python. `$a0` is the first operand, and `@r0` or `$r0` the first new value.
  std::string code;
  std::vector<SampleOperand> operands;
};

struct CatalogueEntry {
  std::string name;
  std::vector<Dtype> dtypes;  // that its first operand may have
  std::vector<Sample> samples;
};

struct Catalogue {
  std::vector<CatalogueEntry> operators;
  std::vector<CatalogueEntry> rewrites;
};

}  // namespace branchsmith::generators
