// What the driver asks of a worker and what comes back, one line of JSON each.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "harness/explore/explorer.h"
#include "harness/protocol/graph_records.h"
#include "harness/protocol/syntax_node.h"
#include "harness/protocol/timing.h"
#include "oracles/trace/capture.h"
#include "oracles/evidence.h"
#include "oracles/fields.h"

namespace branchsmith::pool {

// Where to look for the first node that diverges. Graphs are numbered from 0 as they are captured,
// and within each the nodes that compute a tensor.
struct Suspicion {
  int event = 0;
  int graph = -1;  // for all of them
  int first = 0;
  int last = -1;  // for the graph's own last
  bool gradients = false;
  bool strides = false;
  bool errors = false;
  // If `by_digest`, graphs run as they are, against the tensors that the eager call computed.
  bool by_digest = false;
  std::vector<std::uint32_t> digests;
  BRANCHSMITH_FIELDS(event, graph, first, last, gradients, strides, errors, by_digest, digests)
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
  std::string node;    // as a line of the graph's code
  std::string source;  // the script's line
  BRANCHSMITH_FIELDS(event, graph, first, last, function, aspect, target, node, source)

  [[nodiscard]] bool IsExact() const { return graph >= 0 && first == last; }
};

struct Request {
  // "record" (run eagerly and write `trace`), "compare" (run compiled against it and write
  // `candidates`), "judge" (run eagerly again and rule on those), "probe" (report the conditions),
  // "search" (find variants of the call `explore_at`), "plain" (just run the script), "resolve"
  // (look `backend` up), "sources" (name the files of ours that it needs), "devices" (try `device`
  // and list the GPUs), "capture" (run compiled and compare nothing), "graphs" (export them at
  // `ir`), "submodules" (export those), "blame" (hold each submodule against eager), "parse" (give
  // its syntax tree), "digest" (report the tensors that `suspicion.event` computes eagerly),
  // "locate" (look into `suspicion`), "time" (run compiled and measure), "self-test" (try the hooks
  // into torch) or "prepare" (warm the server up for `backend`; unless `fresh`, for a campaign).
  std::string role;
  std::string script;
  std::string module;  // run as by `python -m`, instead of a script
  std::vector<std::string> arguments;
  std::string backend;  // as in pipeline.h; empty for the script's own
  std::string trace;
  std::string candidates;
  bool fresh = true;  // in a child that runs nothing else
  double timeout = 60;
  double memory = 0;      // in GiB; the worker fills in its own
  bool marked = false;    // the script marks where it may break
  bool branches = false;  // report which way its data-dependent branches went
  bool counts = false;    // count the operations outside graphs
  bool keeps_guards = false;
  std::vector<int> eager_events;  // not compiled even on the compiled side
  std::vector<int> cold_events;   // preceded by a reset of all compiled code
  std::vector<std::string> rules;
  int explore_at = -1;  // this event is followed by `variants` instead of the rest of the script
  std::vector<std::string> variants;
  std::vector<explore::Outcome> reached;
  // Which lines of the compiler and the backend to report, from a child that is not fresh: "new"
  // (that it has not run before), "rare" (that few programs have run), "all", or none if empty.
  std::string coverage;
  int noise = 1;  // seeds the simulated rounding; 0 for none, and no float64 either
  Suspicion suspicion;
  std::string home;  // the script that this one stands in for, whose path and folder it is given
  // "watch" reports which files the run changes and which commands it starts. "enforce" ends it at
  // the first that is not among the `permitted`.
  std::string confinement;
  std::vector<std::string> permitted;
  std::string device;
  std::vector<std::string> visible_gpus;  // in the run's order; the worker fills in its own
  std::string ir;
  std::string folder;  // for the data of exported graphs, or a timed run's caches
  bool saves_inputs = false;
  bool times_calls = false;  // and not only compilation
  BRANCHSMITH_FIELDS(memory, times_calls, device, visible_gpus, ir, folder, saves_inputs, suspicion,
                     home, confinement, permitted, role, script, module, arguments, backend, trace,
                     candidates, fresh, timeout, marked, branches, counts, keeps_guards, eager_events,
                     cold_events, rules, explore_at, variants, reached, coverage, noise)
};

struct Sample {
  int condition = 0;
  int call = 0;
  double value = 0;
  BRANCHSMITH_FIELDS(condition, call, value)
};

struct Fact {
  std::string name;
  std::string value;
  BRANCHSMITH_FIELDS(name, value)
};

struct Reply {
  std::string status;  // "done", "crashed", "hung" or "failed" (branchsmith did, not the script)
  std::string how;
  bool is_busy = false;  // a hung child was still computing
  int event = -1;        // the last that a crashed or hung child began
  oracles::Site site;    // of that event, or of the error that ended the script
  oracles::Raised raised;
  std::string source;
  int calls = 0;
  std::vector<std::string> backends;
  oracles::Judgement judgement;
  std::vector<oracles::Frame> frames;
  std::vector<oracles::MarkReached> marks;
  std::vector<oracles::FunctionTotals> functions;
  std::vector<explore::Outcome> outcomes;
  std::vector<int> first_calls;  // one event per compiled function
  std::vector<std::string> variants;
  std::vector<Sample> samples;
  std::vector<int> error_lines;      // of a probe's traceback
  std::vector<std::uint32_t> lines;  // hashes
  bool uses_aten = false;
  bool uses_inductor = false;
  std::vector<Fact> facts;
  std::vector<SyntaxNode> nodes;  // of `source`
  std::vector<std::uint32_t> digests;
  std::vector<Divergence> divergences;  // in the order in which they were seen
  std::vector<std::string> actions;     // under confinement
  std::vector<std::string> files;       // that those change
  std::string obstacle;                 // why the run says nothing about the compiler
  BackendWork backend_work;
  std::vector<explore::Attempt> attempts;  // one for each of the `variants`
  std::vector<Submodule> submodules;       // that differ, in the order in which they were seen to
  std::vector<ExportedGraph> graphs;
  std::vector<Place> places;       // one for each of the `frames`
  std::vector<std::string> notes;  // on what could not be exported or run
  std::vector<Timing> timings;
  int threads = 0;            // that made compiled calls
  bool lacked_input = false;  // the script read stdin, which was empty
  bool uses_gpu = false;
  std::vector<std::string> visible_gpus;
  BRANCHSMITH_FIELDS(uses_gpu, visible_gpus, threads, lacked_input, timings, uses_inductor,
                     obstacle, backend_work, attempts, submodules, graphs, places, notes, nodes,
                     digests, divergences, actions, files, status, how, is_busy, event, site,
                     raised, source, calls, backends, judgement, frames, marks, functions, outcomes,
                     first_calls, variants, samples, error_lines, lines, uses_aten, facts)

  [[nodiscard]] bool IsDone() const { return status == "done"; }
  // From outside, as when memory runs out.
  [[nodiscard]] bool WasKilled() const { return how == "SIGKILL" || how == "SIGTERM"; }
};

std::string Encode(const Request& request);
// Throws Error.
Reply DecodeReply(std::string_view line);

}  // namespace branchsmith::pool
