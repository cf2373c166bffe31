#include "harness/graphs/sources.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "harness/triage/cause/python_files.h"

namespace branchsmith::graphs {
namespace {

using triage::Comment;
using triage::PythonLiteral;
using triage::Runtime;

bool HasInputsFile(const Graph& graph) { return fs::exists(graph.exported.data + ".inputs.pt"); }

// Python reads a coding declaration from the second line, so no text of the user's may go there.
std::string Head(const Graph& graph, const Frame& frame, const std::string& purpose) {
  const protocol::ExportedGraph& exported = graph.exported;
  std::vector<std::string> imports = exported.imports;
  const auto kept = std::ranges::stable_partition(imports, [](const std::string& line) {
    return line.starts_with("import ") || line.starts_with("from ");
  });
  const std::string data = HasInputsFile(graph) ? fmt::format(R"(
def saved(part):
    return torch.load(pathlib.Path(__file__).with_name(f"{}.{{part}}.pt"), weights_only=False)

)",
                                                              graph.name)
                                                : "";
  const auto uses_objects = [](const std::string& code) {
    return code.find("OBJECTS[") < code.size();
  };
  const bool has_objects = !kept.empty() || std::ranges::any_of(exported.classes, uses_objects);
  return "#!/usr/bin/env python\n" + Comment(purpose) +
         Comment(fmt::format("From {}{}, {}:{}.", frame.captured.resume ? "resuming " : "",
                             frame.captured.name, Displayed(frame.place.file),
                             frame.place.first_line)) +
         fmt::format("import pathlib\n{}\n\n", fmt::join(imports.begin(), kept.begin(), "\n")) +
         data +
         (has_objects && !data.empty() ? "\nOBJECTS = saved(\"inputs\")[\"objects\"]\n" : "") +
         fmt::format("{}\n{}\n\n", fmt::join(kept, "\n"), fmt::join(exported.classes, "\n\n")) +
         fmt::format(R"(def run(graph, inputs):
    return call(graph, inputs, [{}])


)",
                     fmt::join(exported.contexts, ", "));
}

std::string RealInputs(const Graph& graph) {
  return fmt::format("def inputs():\n    return real_inputs(saved(\"inputs\"), written=[{}])\n\n",
                     fmt::join(graph.exported.written, ", "));
}

std::string DrawnInputs(const Graph& graph) {
  const std::vector<std::string>& recipes = graph.exported.recipes;
  if (std::ranges::count(recipes, "") > 0)
    return "def inputs():\n    raise RuntimeError(\"These need --save-inputs.\")\n\n";
  std::string lines;
  for (const std::string& recipe : recipes) lines += "        " + recipe + ",\n";
  return fmt::format(
      "def inputs():\n    torch.manual_seed(0)\n    drawn = [\n{}    ]\n"
      "    return writable(drawn, written=[{}])\n\n",
      lines, fmt::join(graph.exported.written, ", "));
}

std::string SubmoduleSource(const Graph& submodule, const Frame& frame, const Compiler& compiler,
                            const std::string& purpose, const std::string& ending) {
  return Head(submodule, frame, purpose) +
         (compiler.has_inputs ? RealInputs(submodule) : DrawnInputs(submodule)) +
         fmt::format("\nBACKEND = {}\n\n# The rest is the same for every submodule.\n",
                     PythonLiteral(compiler.pipeline.text)) +
         Runtime("worker/standalone/graph_runner.py") +
         Runtime("worker/standalone/submodule_runner.py") +
         Runtime("worker/standalone/bundled.py") + triage::BundledSources(compiler.pipeline) +
         ending;
}

}  // namespace

std::string GraphSource(const Graph& graph, const Frame& frame) {
  return Head(graph, frame,
              "A " + graph.exported.kind + " graph. As a script, it checks its recorded results.") +
         RealInputs(graph) + Runtime("worker/standalone/graph_runner.py") + R"(

if __name__ == "__main__":
    results, recorded = run(Graph(), inputs()), saved("outputs")["outputs"]
    torch.testing.assert_close(results, recorded, equal_nan=True)
    print("The graph gives the recorded results.")
)";
}

std::string ReproducerSource(const Graph& submodule, const Frame& frame, const Compiler& compiler) {
  return SubmoduleSource(submodule, frame, compiler,
                         "Exits with 1 if this submodule differs from eager when it is compiled.",
                         R"(

if __name__ == "__main__":
    with unpack_bundled():
        compare(Graph(), backend_named(BACKEND), inputs, run)
)");
}

std::string BenchmarkSource(const Graph& submodule, const Frame& frame, const Compiler& compiler) {
  return SubmoduleSource(submodule, frame, compiler,
                         "Times this submodule: run pytest on this file, with pytest-benchmark.",
                         R"(

import pytest


@pytest.mark.parametrize("name", dict.fromkeys(["eager", "inductor", BACKEND]))
def test_forward(benchmark, name):
    with unpack_bundled():
        measure(benchmark, Graph(), backend_named(name), inputs(), run)
)");
}

}  // namespace branchsmith::graphs
