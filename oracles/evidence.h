// What an oracle hands over: a difference put into words, or the reason why one is harmless.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "oracles/trace/event.h"
#include "oracles/fields.h"

namespace branchsmith::oracles {

// How a reproducer sees the difference without branchsmith.
struct Probe {
  std::string expression;  // Python, evaluated right after the event on both sides
  double tolerance = 0;
  // `watched` in the expression is `watch`, evaluated after this event, or before the probed one.
  int watch_event = -1;
  std::string watch;
  int limit = -1;  // if not negative, the compiled side's value must not exceed it
  BRANCHSMITH_FIELDS(expression, tolerance, watch_event, watch, limit)
};

struct Evidence {
  std::string oracle;
  std::string title;  // holds no addresses, line numbers or names from the script
  int event = -1;
  Site site;
  std::string path;
  std::string eager;
  std::string compiled;
  std::vector<std::string> inputs;
  std::vector<std::string> changes;  // since the previous call of the same function
  std::vector<std::string> guards;
  Probe probe;
  BRANCHSMITH_FIELDS(oracle, title, event, site, path, eager, compiled, inputs, changes, guards,
                     probe)
};

struct Explanation {
  // "rounding", "random", "undefined", "nondeterministic", "layout" or "documented"
  std::string reason;
  std::string rule;    // which documented difference
  std::string detail;  // of the first occurrence
  int event = 0;
  int count = 1;
  BRANCHSMITH_FIELDS(reason, rule, detail, event, count)
};

// Adds `added`, or counts it with an earlier explanation of the same reason and rule.
inline void Tally(std::vector<Explanation>& explanations, const Explanation& added) {
  for (Explanation& known : explanations) {
    if (known.reason == added.reason && known.rule == added.rule) {
      known.count += added.count;
      return;
    }
  }
  explanations.push_back(added);
}

// What one run concludes from comparing itself with the eager trace.
struct Judgement {
  void FallOutOfStep(std::string how) {
    inconclusive = std::move(how);
    is_out_of_step = true;
  }

  std::vector<Evidence> findings;  // the first real difference of each oracle that fired
  std::vector<Explanation> explained;
  std::vector<std::string> not_compared;
  std::string inconclusive;     // why the comparison stopped short, if it did
  bool is_out_of_step = false;  // that reason is that the runs make other calls
  int candidates = 0;               // events that only a second eager run can judge
  // An event after which the sides have harmlessly parted. Running it eagerly on both sides lets
  // the rest of the script be compared.
  int parted_at = -1;
  BRANCHSMITH_FIELDS(findings, explained, not_compared, inconclusive, is_out_of_step, candidates,
                     parted_at)
};

}  // namespace branchsmith::oracles
