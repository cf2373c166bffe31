// Runs a script to collect its graphs, the frames that they come from, and what was left out.
#pragma once

#include <string>
#include <vector>

#include "harness/pool/worker.h"
#include "harness/triage/findings/results.h"

namespace branchsmith::graphs {

struct Settings {
  protocol::ScriptRun run;      // the script, its arguments and the timeout
  std::string ir;               // "torch" or "aten"
  protocol::Pipeline pipeline;  // whose submodules are wanted, if any are
  bool explores = false;
  bool saves_inputs = false;  // of the submodules
  bool benchmarks = false;
};

struct Graph {
  std::string name;  // of its files
  protocol::ExportedGraph exported;
  std::string trouble;  // why its file does not give the recorded results
};

struct Frame {
  oracles::Frame captured;
  protocol::Place place;  // whose parent is an index into Survey::frames
  std::vector<Graph> graphs;
  std::vector<Graph> submodules;
};

// Source lines that are in no graph.
struct Gap {
  std::string kind;  // "break", "eager" or "unreached"
  std::string file;
  int line = 0;  // of the break or the branch
  std::string source;
  std::vector<int> lines;  // the first and the last that are left out, if they are known
  std::string reason;
  BRANCHSMITH_FIELDS(kind, file, line, source, lines, reason)
};

struct Survey {
  triage::Case checked;  // with the graphs run as they are written
  std::vector<Frame> frames;
  std::vector<Gap> gaps;  // in source order
  std::vector<std::string> notes;
  bool is_complete = true;
};

// The graphs' data lie in the worker's folder. Throws Error if the script fails or compiles
// nothing.
Survey SurveyOf(const Settings& settings, pool::Worker& worker);

}  // namespace branchsmith::graphs
