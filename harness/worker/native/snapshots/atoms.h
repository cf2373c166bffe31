// The text by which Python's plain values are compared.
#pragma once

#include <optional>
#include <string>

#include "harness/worker/native/python.h"

namespace branchsmith::worker {

// For None and exactly bool, int, float, complex, str and bytes. Addresses differ from one process
// to the next, so they are blanked; long text is cut short and ends in its hash.
std::optional<std::string> AtomText(py::handle object);

// Python source for a dict key that is an atom, or a tuple of atoms, and is the same in every run.
std::optional<std::string> KeyText(py::handle key);

}  // namespace branchsmith::worker
