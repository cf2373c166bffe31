// A run of a script is a trace of events: one per outermost compiled call, one per backward pass,
// and one for how the script ends.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "oracles/fields.h"
#include "oracles/trace/snapshot.h"

namespace branchsmith::oracles {

struct Site {
  std::string kind;  // "call", "backward" or "end"
  std::string name;
  std::string file;  // where the script makes the call
  int line = 0;
  std::string backend;  // for a backward pass, that of the latest call
  std::string variant;  // for a call that --explore added, the change to its inputs
  BRANCHSMITH_FIELDS(kind, name, file, line, backend, variant)
};

struct Raised {
  std::string type;  // empty if nothing was raised
  std::string message;
  std::vector<std::string> bases;
  // "program", or how the compiler took part: "wrapped" (the program's own error, met while
  // tracing), "compiler" (it failed), "refusal" (the script asked it to refuse), "declined"
  // (the backend raised NotImplementedError), "setup" (a tool is missing).
  std::string origin;
  std::string cause;  // the type of the error that made the compiler fail
  BRANCHSMITH_FIELDS(type, message, bases, origin, cause)
};

// A tensor that an earlier call returned and that the script still holds.
struct EarlierResult {
  int event = 0;
  std::string access;
  bool changed = false;  // by this event
  int serial = -1;       // as TensorInfo::serial
  BRANCHSMITH_FIELDS(event, access, changed, serial)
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

struct Event {
  Site site;
  Limits limits;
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
  BRANCHSMITH_FIELDS(site, limits, before, after, raised, earlier, operations, streams, used)
};

}  // namespace branchsmith::oracles
