// A run of a script is a trace of events: one per outermost compiled call, one per backward pass,
// and one for how the script ends.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "oracles/fields.h"
#include "oracles/trace/contract.h"
#include "oracles/trace/snapshot.h"

namespace branchsmith::oracles {

enum class EventKind : std::uint8_t { kNone, kCall, kBackward, kEnd };
BRANCHSMITH_NAMES(EventKind, "", "call", "backward", "end")

struct Site {
  [[nodiscard]] bool IsCall() const { return kind == EventKind::kCall; }
  [[nodiscard]] bool IsBackward() const { return kind == EventKind::kBackward; }
  [[nodiscard]] bool IsEnd() const { return kind == EventKind::kEnd; }
  // The number of the call, or of the one before it, if this is the site of that event.
  [[nodiscard]] int CallAt(int event) const { return call > 0 ? call : event + 1; }

  EventKind kind = EventKind::kNone;
  std::string name;
  std::string file;  // where the script makes the call
  int line = 0;
  std::string backend;  // for a backward pass, that of the latest call
  std::string variant;  // for a call that --explore added, the change to its inputs
  int call = 0;         // how many calls its process has begun; 0 in what release 0.6.0 stored
  std::string process;  // empty for the script's first
  int rank = -1;        // in a distributed job
  bool asks_for_eagers_draws = false;  // the script has set Inductor's `fallback_random`
  bool is_frozen = false;              // Inductor takes the weights for constants
  BRANCHSMITH_FIELDS(kind, name, file, line, backend, variant, call, process, rank, is_frozen,
                     asks_for_eagers_draws)
};

// "call 7" or "the backward pass of call 7".
inline std::string CallName(int call, bool is_backward) {
  if (is_backward && call == 0) return "a backward pass before the first call";
  return (is_backward ? "the backward pass of call " : "call ") + std::to_string(call);
}

// What the oracles may expect of the backend that a Site names.
struct Promises {
  std::string backend;
  bool is_exact = false;           // it runs eager's own kernels, in the order captured
  bool has_own_generator = false;  // of random numbers
  Contract contract;
  BRANCHSMITH_FIELDS(backend, is_exact, has_own_generator, contract)
};

// The compiler's part in an error.
enum class Origin : std::uint8_t {
  kProgram,   // none
  kWrapped,   // it met the program's own error while tracing
  kCompiler,  // it failed
  kRefusal,   // the script asked it to refuse
  kDeclined,  // the backend raised NotImplementedError, or an error of its contract
  kSetup,     // a tool is missing
};
BRANCHSMITH_NAMES(Origin, "program", "wrapped", "compiler", "refusal", "declined", "setup")

struct Raised {
  std::string type;  // empty if nothing was raised
  std::string message;
  std::vector<std::string> bases;
  Origin origin = Origin::kProgram;
  std::string cause;  // the type of the error that made the compiler fail
  std::string cause_message;
  std::string place;  // in a library, of an assertion without a message; `message` ends with it
  std::string root_cause;  // the first error of a chain, if `message` does not show it
  std::string traceback;   // of an error inside the compiler or the backend
  BRANCHSMITH_FIELDS(type, message, bases, origin, cause, cause_message, place, root_cause,
                     traceback)
};

// A tensor that an earlier call returned and that the script still holds.
struct EarlierResult {
  int event = 0;
  std::string access;
  bool changed = false;  // by this event
  int serial = -1;       // as TensorInfo::serial
  int call = 0;
  BRANCHSMITH_FIELDS(event, access, changed, serial, call)
};

struct OperationCount {
  std::string name;
  std::int64_t count = 0;
  BRANCHSMITH_FIELDS(name, count)
};

// How much of the reachable state a snapshot takes in.
struct Limits {
  int nodes = 0;
  int width = 0;  // items of one container
  BRANCHSMITH_FIELDS(nodes, width)
};

// Results have limits of their own, so that no argument or global can crowd them out.
struct SnapshotLimits {
  Limits results;
  Limits others;
  BRANCHSMITH_FIELDS(results, others)
};

struct Event {
  Site site;
  SnapshotLimits limits;
  Snapshot before;
  Snapshot after;
  Raised raised;
  std::vector<EarlierResult> earlier;
  std::vector<OperationCount> operations;  // outermost ATen operators
  // The state of each random generator afterwards, empty if the event drew nothing:
  // torch's, Python's and NumPy's.
  std::vector<std::string> streams;
  // The serials of the storages that operators have used since the previous event ended.
  std::vector<int> used;
  std::vector<std::uint64_t> draws;  // a hash of where each random operator puts its numbers
  std::vector<std::string> spilled;  // the arguments whose storage has changed around them
  int distinct_draws = 0;            // of those that have quantiles
  bool rewinds = false;              // it leaves a generator where one of its draws began
  BRANCHSMITH_FIELDS(site, limits, before, after, raised, earlier, operations, streams, used, draws,
                     spilled, distinct_draws, rewinds)
};

}  // namespace branchsmith::oracles
