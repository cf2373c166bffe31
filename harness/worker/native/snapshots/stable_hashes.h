// Hashes that number objects in the order in which they are first hashed. Unlike addresses, these
// are the same in every process, and so is the order of a set.
#pragma once

#include <pybind11/pybind11.h>

#include <cstdint>

namespace branchsmith::worker {

// For instances of exactly this class. Its `__hash__`, which Dynamo would trace, stays as it is.
void HashByNumber(const pybind11::type& cls);
// For those of the `__main__` to come. Other functions are keys of dicts already.
void HashScriptsFunctionsByNumber();
// Gives it its number now, if its class hashes by number.
void NumberNow(pybind11::handle object);
// Returns the number that would have come next.
std::int64_t NumberFrom(std::int64_t next);

}  // namespace branchsmith::worker
