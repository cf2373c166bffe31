// What a backend says it does not do. Generated programs keep within it, and what it allows is no
// finding. docs/contracts.md describes each clause.
#pragma once

#include <string>
#include <vector>

#include "oracles/fields.h"
#include "oracles/trace/structure.h"

namespace branchsmith::oracles {

// An error by which a backend says that it does not support a graph.
struct Refusal {
  std::string type;
  std::string pattern;  // a regular expression, which is looked for in the message
  BRANCHSMITH_FIELDS(type, pattern)
};

struct Contract {
  bool inference_only = false;
  bool returns_copies = false;
  bool reuses_results = false;
  bool writes_inputs = true;
  bool static_shapes = false;
  bool small_integers = false;
  bool narrow_steps = false;
  bool own_kernels = false;
  std::vector<std::string> operators;  // all, if empty
  std::vector<std::string> dtypes;     // likewise
  std::vector<std::string> without_keywords;
  std::string precision;  // a dtype in which it may compute wider ones
  std::vector<Refusal> declines;
  std::vector<std::string> imports;
  std::string options;  // a JSON object, or empty
  BRANCHSMITH_FIELDS(inference_only, returns_copies, reuses_results, writes_inputs, static_shapes,
                     small_integers, narrow_steps, own_kernels, operators, dtypes, precision,
                     declines, imports, options, without_keywords)
};

inline constexpr const char* kInferenceOnly = "inference_only";
inline constexpr const char* kReturnsCopies = "returns_copies";

// The clause that allows a difference between the snapshots after a call; null if none does.
const char* ClauseAllowing(const Difference& difference, const Contract& contract,
                           const Snapshot& eager, const Snapshot& compiled);

// Whether eager has written to a tensor there, and the compiled side still has what it started
// with.
bool IsUnwritten(const Difference& difference, const Snapshot& compiled_before,
                 const Snapshot& compiled);

}  // namespace branchsmith::oracles
