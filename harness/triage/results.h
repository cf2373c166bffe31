// What a command has found out, ready for any report.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "harness/search/explorer.h"
#include "oracles/evidence.h"
#include "oracles/fields.h"
#include "oracles/ratchet.h"

namespace branchsmith::triage {

enum class Verdict : std::uint8_t { kAgree, kDiffer, kInconclusive, kInvalid, kNotCompiled };

std::string_view NameOf(Verdict verdict);

// One rung of the pipeline, run on its own.
struct Rung {
  std::string stage;
  std::string backend;
  bool differs = false;
  BRANCHSMITH_FIELDS(stage, backend, differs)
};

struct Finding {
  std::string id;
  oracles::Evidence evidence;
  std::string script;  // as the user named it
  std::string stage;   // "capture", "aten", "backend" or, without triage, "unlocated"
  std::vector<Rung> rungs;
  bool is_confirmed = false;  // in a fresh process
  bool is_ratchet = false;    // its two sides are the baseline and now
  bool is_known = false;
  bool fails = true;
  std::string remark;              // why it does not fail, or what is wrong with its reproducer
  std::string repro;               // empty if there is none
  std::vector<std::string> cause;  // what is left of a generated program once it is reduced
  int programs = 1;                // that showed it
};

struct Case {
  std::string path;
  Verdict verdict = Verdict::kAgree;
  std::string why;  // for the last three verdicts
  int calls = 0;
  int graphs = 0;
  std::vector<oracles::Explanation> explained;
  std::vector<std::string> not_compared;
  std::vector<std::string> notes;
  std::vector<search::Outcome> unreached;  // each holds the way that was taken
  int explored_calls = 0;
  std::vector<oracles::Profile> functions;  // with a baseline
  std::vector<Finding> findings;
  std::vector<std::string> constructs;  // of a generated program
  double seconds = 0;
};

struct Results {
  bool is_campaign = false;
  bool is_unfinished = false;  // a difference was seen, and neither confirmed nor ruled out
  std::vector<Case> cases;
  std::vector<Finding> findings;
  std::map<std::string, std::string> environment;
  std::map<std::string, std::size_t> counts;  // more statistics, by their name in the JSON
  double seconds = 0;

  [[nodiscard]] int Count(Verdict verdict) const;
  [[nodiscard]] int Graphs() const;
  [[nodiscard]] int ExitStatus() const;
};

// Eight hex digits that depend on nothing but the text.
std::string IdOf(std::string_view text);

}  // namespace branchsmith::triage
