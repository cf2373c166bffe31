// How much memory a call's tensors need.
#pragma once

#include <cstddef>

#include "harness/worker/native/python.h"

namespace branchsmith::worker {

// The most that the CPU tensors which `call` makes hold at any one time.
std::size_t PeakBytes(const py::object& call);

}  // namespace branchsmith::worker
