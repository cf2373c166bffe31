// The conformance table: what a sweep has found out about each operator in each dtype.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "harness/triage/findings/results.h"

namespace branchsmith::triage {

// In the order in which a sweep takes them.
inline constexpr auto kSweptDtypes = std::to_array<const char*>(
    {"float32", "int64", "bfloat16", "float16", "bool", "int32", "float64", "uint8", "int8",
     "int16", "complex64", "complex128", "complex32"});

// A cell has the last of these that one of its cases has.
enum class CellVerdict : std::uint8_t {
  kNotRun,
  kInconclusive,
  kDeclined,
  kFellBack,
  kAgree,
  kDiffer
};
BRANCHSMITH_NAMES(CellVerdict, "not-run", "inconclusive", "declined", "fell-back", "agree",
                  "differ")

struct Cell {
  std::string backend;
  std::string name;
  std::string dtype;
  CellVerdict verdict = CellVerdict::kNotRun;
  int cases = 0;                          // samples, each in one form
  std::map<std::string, int> by_verdict;  // of those cases
  std::set<std::string> forms;
  std::set<std::string> entries;   // of OpInfo
  std::set<std::string> findings;  // their ids
  std::set<std::string> waiting;   // the programs that differ and have not been through triage
  std::string why;                 // unless it agrees or differs
  BRANCHSMITH_FIELDS(backend, name, dtype, verdict, cases, by_verdict, forms, entries, findings,
                     waiting, why)
};

CellVerdict CellVerdictOf(const Case& judged);
// Whether it shows the backend to be right or wrong.
bool JudgesBackend(const Case& judged);
// Where a finding's folder has the program with which this case's cell shows it.
fs::path ProgramOfCell(const Swept& swept);

// By operator, then by dtype and backend. Empty if the results have no sweep.
std::vector<Cell> TableOf(const Results& results);

// The dtypes of each operator that the backend has run in a program of `fuzz`.
std::map<std::string, std::set<std::string>> ReachedBy(const Results& results);

}  // namespace branchsmith::triage
