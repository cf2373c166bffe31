// What a worker says about graphs, their submodules and the backend's work on them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "oracles/fields.h"

namespace branchsmith::protocol {

enum class RunBy : std::uint8_t { kBackend, kBoth, kEager, kInductor };
BRANCHSMITH_NAMES(RunBy, "backend", "both", "eager", "inductor")

// Who has run a graph that was given to a backend with kernels of its own.
struct GraphRun {
  [[nodiscard]] bool HasFallenBack() const { return by >= RunBy::kEager; }

  int graph = 0;
  std::string function;
  RunBy by = RunBy::kBackend;
  std::vector<std::string> kernels;  // of eager's
  BRANCHSMITH_FIELDS(graph, function, by, kernels)
};

struct BackendWork {
  [[nodiscard]] bool HasOnlyFallenBack() const {
    return !graph_runs.empty() && std::ranges::all_of(graph_runs, &GraphRun::HasFallenBack);
  }

  BackendWork& operator+=(const BackendWork& more) {
    submodules += more.submodules;
    for (const auto& [reason, count] : more.cuts) cuts[reason] += count;
    triton_kernels += more.triton_kernels;
    cubins += more.cubins;
    idle_runs += more.idle_runs;
    graph_runs.insert(graph_runs.end(), more.graph_runs.begin(), more.graph_runs.end());
    return *this;
  }

  int submodules = 0;               // of the graphs that were split
  std::map<std::string, int> cuts;  // by their reason
  int triton_kernels = 0;           // that were run in Triton's interpreter
  int cubins = 0;
  int idle_runs = 0;  // in which the split left nothing for the backend
  std::vector<GraphRun> graph_runs;
  std::set<std::string> offered;  // to the backend, each as an operator, a space and a dtype
  BRANCHSMITH_FIELDS(submodules, cuts, triton_kernels, cubins, idle_runs, graph_runs, offered)
};

// Graphs are numbered from 0 as they are captured, and so are the submodules of each.
struct Submodule {
  int graph = -1;
  int number = 0;
  int event = 0;
  std::string fallback;  // what runs it instead of the backend
  std::string reason;    // for the cut before it
  std::vector<std::string> operators;
  BRANCHSMITH_FIELDS(graph, number, event, fallback, reason, operators)
};

struct Divergence {
  int event = 0;
  int graph = -1;  // if nothing diverges
  int first = 0;   // the first node to diverge is one of `first` to `last`
  int last = 0;
  std::string function;  // whose graph it is
  // The rest is about `last`.
  std::string aspect;  // "value", "shape", "dtype", "strides", "aliasing", "gradient" or "error"
  std::string target;
  std::string node;  // as a line of the graph's code
  std::string file;  // these three are the user's line
  int line = 0;
  std::string source;
  BRANCHSMITH_FIELDS(event, graph, first, last, function, aspect, target, node, file, line, source)

  [[nodiscard]] bool IsExact() const { return graph >= 0 && first == last; }
};

struct GraphNode {
  std::string kind;  // "placeholder", "get", "call" or "output"
  std::string label;
  std::string type;
  std::vector<int> inputs;  // earlier nodes
  BRANCHSMITH_FIELDS(kind, label, type, inputs)
};

// A graph or a submodule that has run.
struct ExportedGraph {
  std::string kind;  // "forward", "backward" or "submodule"
  int frame = 0;     // that it was captured from
  int event = 0;     // in which it first ran
  Submodule part;
  std::vector<std::string> imports;
  std::vector<std::string> classes;  // the last is Graph
  std::vector<GraphNode> nodes;
  // Of that first call:
  std::vector<std::string> contexts;  // Python for its grad mode, autocast and precision
  std::vector<std::string> recipes;   // Python for a value like each input; empty if there is none
  std::vector<int> written;           // the inputs that it changes and that require a gradient
  std::string data;                   // with ".inputs.pt" or ".outputs.pt", a file that it may have
  std::string trouble;                // why one is missing
  BRANCHSMITH_FIELDS(kind, frame, event, part, imports, classes, nodes, contexts, recipes, written,
                     data, trouble)
};

enum class StepKind : std::uint8_t {
  kInput,
  kOperation,  // on tensors
  kLookup,     // of a size, an attribute of the graph, or one of several results
  kSwitch,     // of the grad mode or autocast
  kOutput,
};
BRANCHSMITH_NAMES(StepKind, "input", "operation", "lookup", "switch", "output")

// A node of a graph as a line of Python.
struct Step {
  std::string name;
  StepKind kind = StepKind::kInput;
  std::string code;
  std::vector<int> inputs;  // earlier steps
  std::string operation;
  std::string module;   // the innermost that it is in, as in `named_modules()`
  std::string forward;  // that module's, as "package:Class.forward"; empty if it has no such name
  std::string file;     // these three are the user's line
  int line = 0;
  std::string source;
  BRANCHSMITH_FIELDS(name, kind, code, inputs, operation STORED_AS(operator), module, forward, file,
                     line, source)
};

// One that the script has changed.
struct ChangedSetting {
  std::string name;
  std::string code;
  std::string undo;  // empty if the earlier value cannot be written down
  BRANCHSMITH_FIELDS(name, code, undo)
};

// One run of a graph, with what it takes to repeat it outside the script.
struct CallGraph {
  // Whether each step reads only earlier ones.
  [[nodiscard]] bool IsOrdered() const {
    for (int index = 0; const Step& step : steps) {
      if (std::ranges::any_of(step.inputs, [&](int input) { return input < 0 || input >= index; }))
        return false;
      ++index;
    }
    return true;
  }

  std::vector<Step> steps;
  bool is_dynamic = false;
  std::vector<ChangedSetting> settings;
  std::string backend;  // in Python; empty if the script has no name for it
  // As in ExportedGraph:
  std::vector<std::string> imports;
  std::vector<std::string> classes;
  std::vector<std::string> contexts;
  std::vector<int> written;
  std::string data;
  std::string trouble;
  BRANCHSMITH_FIELDS(steps, is_dynamic, settings, backend, imports, classes, contexts, written,
                     data, trouble)
};

// Where a frame's code is in the script.
struct Place {
  int parent = -1;  // the frame whose code called it
  std::string file;
  int first_line = 0;
  int last_line = 0;
  BRANCHSMITH_FIELDS(parent, file, first_line, last_line)
};

}  // namespace branchsmith::protocol
