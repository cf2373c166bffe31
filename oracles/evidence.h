// What an oracle hands over: a difference put into words, or the reason why one is harmless.
#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "oracles/fields.h"
#include "oracles/trace/event.h"

namespace branchsmith::oracles {

// How a reproducer sees the difference without branchsmith.
struct Probe {
  std::string expression;  // Python, evaluated right after the event on both sides
  double tolerance = 0;    // half of the gap that was seen
  double share = 0;        // of eager's value, that the gap is; 0 if either is not finite
  double mended = 0;       // a far smaller gap that rounding cannot exceed; 0 if none is known
  // `watched` in the expression is `watch`, evaluated after this event, or before the probed one.
  int watch_event = -1;
  std::string watch;
  int limit = -1;  // if not negative, the compiled side's value must not exceed it
  BRANCHSMITH_FIELDS(expression, tolerance, share, mended, watch_event, watch, limit)
};

// What an oracle is about, which decides how its findings are triaged.
enum class Concern : std::uint8_t { kResults, kState, kErrors, kGuards, kBreaks };

// Those kinds of difference that triage treats in a way of their own.
enum class Symptom : std::uint8_t {
  kOther,
  kValue,
  kStrides,
  kSharing,
  kRequiresGrad,
  kRandomState,
  kRaises,
  kDies,
  kReusedResult
};
BRANCHSMITH_NAMES(Symptom, "", "value", "strides", "sharing", "requires-grad", "random-state",
                  "raises", "dies", "reused-result")

struct Evidence {
  // Whether the oracle that found it has this concern.
  [[nodiscard]] bool Concerns(Concern concern) const;
  [[nodiscard]] bool IsError() const { return Concerns(Concern::kErrors); }
  [[nodiscard]] bool IsAboutValues() const {
    return Concerns(Concern::kResults) || Concerns(Concern::kState);
  }
  [[nodiscard]] bool IsAboutCapture() const {
    return Concerns(Concern::kGuards) || Concerns(Concern::kBreaks);
  }

  std::string oracle;
  // Holds no addresses, line numbers or names from the script, so that equal differences have
  // equal titles. Ids and users' known lists rest on its words.
  std::string title;
  int event = -1;
  Site site;
  std::string path;
  std::string eager;
  std::string compiled;
  std::vector<std::string> inputs;
  std::vector<std::string> changes;  // since the previous call of the same function
  std::vector<std::string> guards;
  Probe probe;
  Symptom symptom = Symptom::kOther;
  std::vector<std::string> error_types;  // for kRaises, of the sides that raise
  std::string place;                     // as Raised::place, of the compiled side
  std::string root_cause;                // these two likewise
  std::string traceback;
  std::string stale_weight;   // a frozen one that has changed since the function's previous call
  bool is_in_tensor = false;  // in its values or its shape, or in whether there is a gradient
  bool is_about_special_values = false;  // only NaN, infinities or the sign of a zero are involved
  bool passes_assert_close = false;      // at its default tolerances
  bool is_slight = false;                // it does, and not because all of the numbers are tiny
  std::string float64;  // the worst element on each side, and by the same computation in float64
  BRANCHSMITH_FIELDS(passes_assert_close, is_slight, float64, is_in_tensor, is_about_special_values,
                     stale_weight, symptom, error_types, place, root_cause, traceback, oracle,
                     title, event, site, path, eager, compiled, inputs, changes, guards, probe)
};

// Why a difference is harmless.
enum class Reason : std::uint8_t {
  kNone,
  kRounding,
  kRandom,
  kUndefined,
  kNondeterministic,
  kLayout,
  kDocumented,
  kContract
};
BRANCHSMITH_NAMES(Reason, "", "rounding", "random", "undefined", "nondeterministic", "layout",
                  "documented", "contract")

// The rules of explanations that the driver acts on.
inline constexpr const char* kAlignedInputs = "inputs";
inline constexpr const char* kOwnGenerator = "inductor-generator";
inline constexpr const char* kUnsteadyDecision = "decision";
inline constexpr const char* kWrappedError = "wrapped-error";
inline constexpr const char* kZeroGradient = "zero-gradient";

struct Explanation {
  Reason reason = Reason::kNone;
  std::string rule;    // which documented difference
  std::string detail;  // of the first occurrence
  int event = 0;
  int count = 1;
  int call = 0;  // these two say what the event is, in a case; 0 in what release 0.6.0 stored
  bool is_backward = false;
  BRANCHSMITH_FIELDS(reason, rule, detail, event, count, call, is_backward)

  [[nodiscard]] int Call() const { return call > 0 ? call : event + 1; }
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

// Why a comparison stopped short.
enum class Halt : std::uint8_t {
  kOther,
  kOutOfStep,  // the runs make other calls
  kEagerRunsEndDifferently,
  kDeclined,  // by the backend
};
BRANCHSMITH_NAMES(Halt, "", "out-of-step", "eager-runs-end-differently", "declined")

// An iterator whose items one side has computed by the end of a call, and the other has not. Dynamo
// runs a returned generator ahead of time, and hands out an iterator over a list in its place.
struct LazyIterator {
  int event = 0;
  std::string access;
  std::string path;
  BRANCHSMITH_FIELDS(event, access, path)
};

// An eager run in which the values that leave torch, as by `.item()`, are moved within their
// bounds.
struct Nudge {
  int shift = -1;  // if not negative, which of the kShifts ways floats are moved
  int flip = -1;   // if not negative, which of the decisions that can go either way go the other
  int first_event = 0;
  BRANCHSMITH_FIELDS(shift, flip, first_event)
};
inline constexpr int kShifts = 6;
inline constexpr int kMostFlips = 4;

// The nudged runs that might explain a difference at `event`.
struct WantedNudges {
  int event = -1;
  int first_shifted = -1;  // the first event whose floats matter; -1 if none do
  int flips = 0;
  BRANCHSMITH_FIELDS(event, first_shifted, flips)
};

// A guess at how the backend uses the random numbers that it draws, by which an eager run takes
// them.
struct DrawReading {
  bool is_on = false;
  bool mirrors_masks = false;   // it keeps an element where its number is high, not low
  bool mirrors_others = false;  // it uses 1 - u for u, and -z for z
  bool skips_extra = false;     // the draws that it makes for itself come first, not last
  bool drops_as_torch = false;  // by `rand > rate`, with the rate rounded to the mask's dtype
  bool is_pinned = false;       // all of its numbers were replaced by one quantile
  BRANCHSMITH_FIELDS(is_on, is_pinned, mirrors_masks, mirrors_others, skips_extra, drops_as_torch)
};

struct CallCount {
  std::string function;
  int calls = 0;
  BRANCHSMITH_FIELDS(function, calls)
};

struct UncomparedCall {
  int event = 0;
  std::string function;
  BRANCHSMITH_FIELDS(event, function)
};

// What one run concludes from comparing itself with the eager trace.
struct Judgement {
  void GiveUp(std::string why, Halt how = Halt::kOther) {
    inconclusive = std::move(why);
    halt = how;
  }
  void CountCall(const std::string& function, int times = 1) {
    auto known = std::ranges::find(calls, function, &CallCount::function);
    if (known == calls.end()) known = calls.insert(known, {function});
    known->calls += times;
  }

  std::vector<Evidence> findings;  // the first real difference of each oracle that fired
  std::vector<Explanation> explained;
  std::vector<std::string> not_compared;
  std::string inconclusive;  // why the comparison stopped short, if it did
  Halt halt = Halt::kOther;
  std::string declined;  // for kDeclined, the backend's own reason
  int candidates = 0;    // events that only a second eager run can judge
  // An event after which the runs differ for a harmless reason, such as a branch that rounding
  // flips. Running it eagerly on both sides lets the rest of the script be compared.
  int parted_at = -1;
  std::vector<LazyIterator> lazy_iterators;
  // Events with a harmless difference that could not be given eager's value, and may have effects.
  std::vector<int> unaligned_events;
  WantedNudges wanted;
  std::vector<CallCount> calls;  // that the compiled run has made
  std::vector<UncomparedCall> uncompared_calls;
  // The smallest relative error that would have been reported in the loosest result; -1 if unknown.
  double resolution = -1;
  bool has_drawn = false;        // eager has called a random operator
  bool has_other_draws = false;  // the backend has drawn numbers that an eager run could take
  // Other results agree under the run's DrawReading, which shows that it is the right one.
  bool is_reading_proven = false;
  BRANCHSMITH_FIELDS(findings, explained, not_compared, inconclusive, halt, declined, candidates,
                     parted_at, lazy_iterators, unaligned_events, wanted, calls, uncompared_calls,
                     resolution, has_drawn, has_other_draws, is_reading_proven)
};

}  // namespace branchsmith::oracles
