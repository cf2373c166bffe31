// Reduces a dense program. Each attempt costs a compilation, so it asks few and large questions.
#pragma once

#include <cstddef>
#include <functional>

#include "generators/ir/ir.h"
#include "harness/reduce/search.h"

namespace branchsmith::reduce {

struct DenseFailure {
  std::size_t call = 0;  // that differs
  bool is_backward = false;
  generators::Program slice;  // on which the value that differs can depend
};

// The same answers lead to the same attempts.
generators::Program ReduceDense(generators::Program program, const DenseFailure& failure,
                                const std::function<Answer(const generators::Program&)>& judge);

}  // namespace branchsmith::reduce
