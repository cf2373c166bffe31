// The passes on the IR. They know what depends on what, so nearly all of their programs run.
#pragma once

#include <functional>

#include "generators/ir/ir.h"
#include "harness/reduce/search.h"

namespace branchsmith::reduce {

// `judge` is asked once about each smaller program. The last that it kept is returned.
generators::Program ReduceProgram(generators::Program program,
                                  const std::function<Answer(const generators::Program&)>& judge);

}  // namespace branchsmith::reduce
