// Writes the backend under test into a program that asks for `eager`.
#pragma once

#include <string>

namespace branchsmith::triage {

// Programs say "eager", and the worker puts the backend under test in its place.
std::string NamingItsBackend(std::string source, const std::string& backend);

}  // namespace branchsmith::triage
