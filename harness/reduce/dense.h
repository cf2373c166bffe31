// Reduces a dense program. Each attempt costs a compilation, so it asks few and large questions.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>

#include "generators/ir/ir.h"
#include "harness/reduce/search.h"

namespace branchsmith::reduce {

// `call` is the one that differs, and `result` the place of the result that does, if one does.
generators::Program ReduceDense(generators::Program program, std::size_t call,
                                std::optional<std::size_t> result,
                                const std::function<Answer(const generators::Program&)>& judge);

}  // namespace branchsmith::reduce
