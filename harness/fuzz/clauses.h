// Finds out by the plainest of programs which clauses of a contract a backend would need.
#pragma once

#include <optional>
#include <string_view>

#include "harness/fuzz/program_triage.h"

namespace branchsmith::fuzz {

// What the finding of a plain program names in place of an operator.
inline constexpr const char* kAnyOperator = "any operator";

// The clause that would allow a difference of this kind; empty if none would.
std::string_view ClauseFor(const oracles::Evidence& evidence, bool has_large_integers);
// Whether it draws int64 inputs from their whole range.
bool HasLargeIntegers(const generators::Program& program);
// With small ones instead, if the backend's contract asks for that.
generators::Program WithinContract(generators::Program program, const protocol::Pipeline& tested);
// The clause with the value that allows it.
Json Allowing(std::string_view clause);

// A program that only adds, and still shows such a difference. Empty if the backend has none, or
// gets the same program right with another operator.
std::optional<Suspect> PlainProgramNeeding(std::string_view clause, const FuzzSettings& settings,
                                           pool::Worker& worker);

}  // namespace branchsmith::fuzz
