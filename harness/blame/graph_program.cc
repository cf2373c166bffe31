#include "harness/blame/graph_program.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "harness/strings.h"
#include "harness/triage/cause/python_files.h"

namespace branchsmith::blame {
namespace {

using protocol::StepKind;

// Weights that are all alike would hide a gradient that is sent to the wrong element.
constexpr const char* kBackward = R"(ends, starts = (
    [x for x in torch.utils._pytree.tree_leaves(each) if getattr(x, "requires_grad", False)]
    for each in (result, args)
)
weights = [torch.arange(1, x.numel() + 1).sin().reshape(x.shape).to(x) for x in ends]
if ends and starts:
    result = torch.autograd.grad(ends, starts, weights, allow_unused=True)
)";

std::string Loading(const std::string& path) {
  return fmt::format("torch.load({}, weights_only=False)", path);
}

}  // namespace

GraphProgram::GraphProgram(protocol::CallGraph graph, std::string set_up, bool has_backward)
    : graph_(std::move(graph)), set_up_(std::move(set_up)), has_backward_(has_backward) {}

Operations GraphProgram::All() const {
  Operations all;
  for (int step = 0; step < std::ssize(graph_.steps); ++step) {
    if (graph_.steps[step].kind == StepKind::kOperation) all.insert(step);
  }
  return all;
}

GraphProgram::Cut GraphProgram::CutOf(const Operations& operations) const {
  Cut cut{.steps = operations};
  for (int step = static_cast<int>(graph_.steps.size()) - 1; step >= 0; --step) {
    if (graph_.steps[step].kind == StepKind::kSwitch) cut.steps.insert(step);
    if (!cut.steps.contains(step)) continue;
    for (const int input : graph_.steps[step].inputs) {
      const StepKind kind = graph_.steps.at(input).kind;
      const bool is_inside = kind != StepKind::kInput && kind != StepKind::kOperation;
      (is_inside || operations.contains(input) ? cut.steps : cut.inputs).insert(input);
    }
  }
  if (!operations.empty()) cut.outputs = {*operations.rbegin()};
  for (int step = 0; step < std::ssize(graph_.steps); ++step) {
    for (const int input : graph_.steps[step].inputs) {
      if (!cut.steps.contains(step) && operations.contains(input)) cut.outputs.insert(input);
    }
  }
  return cut;
}

std::string GraphProgram::Names(const std::set<int>& steps) const {
  std::vector<std::string> names(steps.size());
  std::ranges::transform(steps, names.begin(),
                         [&](int step) { return graph_.steps.at(step).name; });
  return fmt::format("{}", fmt::join(names, ", "));
}

std::string GraphProgram::Function(const std::string& name, const Cut& cut) const {
  std::string text = fmt::format("\n\ndef {}({}):\n", name, Names(cut.inputs));
  for (const int step : cut.steps) text += "    " + graph_.steps[step].code + "\n";
  return text + fmt::format("    return [{}]\n\n\n", Names(cut.outputs));
}

std::string GraphProgram::Heading(const std::string& load, const Switch& off) const {
  std::string text = set_up_;
  std::set<std::string> modules(off.imports.begin(), off.imports.end());
  for (const protocol::ChangedSetting& setting : graph_.settings)
    modules.insert(ConfigOf(setting.code));
  modules.insert("torch");
  for (const std::string& module : modules) {
    const std::string line = "import " + module + "\n";
    if (("\n" + text).find("\n" + line) == std::string::npos) text += line;
  }
  const auto has = [](const std::vector<std::string>& texts, const char* word) {
    return std::ranges::any_of(texts, [&](auto& x) { return x.find(word) != std::string::npos; });
  };
  if (has(graph_.imports, "OBJECTS") || has(graph_.classes, "OBJECTS"))
    text += "OBJECTS = " + load + "[\"objects\"]\n";
  for (const std::string& line : graph_.imports) text += line == "import torch" ? "" : line + "\n";
  if (has(graph_.classes, "setattr(self"))
    text += fmt::format("\n\n{}\n\nself = Graph()\n", fmt::join(graph_.classes, "\n\n"));
  for (const protocol::ChangedSetting& setting : graph_.settings) text += setting.code + "\n";
  return text + (off.code.empty() ? "" : off.code + "\n");
}

std::string GraphProgram::InContexts(const std::string& statement) const {
  if (graph_.contexts.empty()) return statement + "\n";
  return fmt::format("with {}:\n    {}\n", fmt::join(graph_.contexts, ", "), statement);
}

std::string GraphProgram::ComputingInputs(const Cut& cut) const {
  Cut before{.outputs = cut.inputs};
  // An operation that nothing reads may still write to one of the inputs.
  const int first = *std::ranges::find(cut.steps, StepKind::kOperation,
                                       [&](int step) { return graph_.steps[step].kind; });
  const int end = std::max(cut.inputs.empty() ? 0 : *cut.inputs.rbegin() + 1, first);
  for (int step = 0; step < std::ssize(graph_.steps); ++step) {
    const StepKind kind = graph_.steps[step].kind;
    if (kind == StepKind::kInput) {
      before.inputs.insert(step);
    } else if (kind == StepKind::kSwitch || step < end) {
      before.steps.insert(step);
    }
  }
  std::string text = Function("before", before) +
                     fmt::format("args = list({}[\"inputs\"])\n",
                                 Loading(triage::PythonLiteral(graph_.data + ".inputs.pt")));
  for (const int input : graph_.written)
    text += fmt::format("args[{0}] = args[{0}].clone()\n", input);
  return text + InContexts("args = before(*args)");
}

std::string GraphProgram::Compiled() const {
  return fmt::format("torch.compile(part, backend={}{})", graph_.backend,
                     graph_.is_dynamic ? ", dynamic=True" : "");
}

std::string GraphProgram::Calling(const std::string& function) const {
  return InContexts(fmt::format("result = {}(*args)", function)) + (has_backward_ ? kBackward : "");
}

std::string GraphProgram::Compiling(const Operations& operations, const Switch& off) const {
  const Cut cut = CutOf(operations);
  return Heading(Loading(triage::PythonLiteral(graph_.data + ".inputs.pt")), off) +
         Function("part", cut) + ComputingInputs(cut) + Calling(Compiled());
}

std::string GraphProgram::Saving(const Operations& operations, const fs::path& file) const {
  const std::string load = Loading(triage::PythonLiteral(graph_.data + ".inputs.pt"));
  return Heading(load, {}) + ComputingInputs(CutOf(operations)) +
         fmt::format("torch.save({{\"inputs\": args, \"objects\": {}[\"objects\"]}}, {})\n", load,
                     triage::PythonLiteral(file));
}

std::string GraphProgram::Standalone(const Operations& operations, const fs::path& file,
                                     const std::string& probe) const {
  const std::string load = Loading(
      fmt::format("pathlib.Path(__file__).with_name({})", triage::PythonLiteral(file.filename())));
  const std::string body = "torch.manual_seed(0)\nargs = " + load + "[\"inputs\"]\n" +
                           Calling(Compiled()) + "return " + probe + "\n";
  std::string text = "import pathlib\n" + Heading(load, {}) + Function("part", CutOf(operations)) +
                     "def reproduce():\n" + triage::Indented(body, "    ");
  // The operations that were cut off may have been an import's only users.
  for (const std::string& line : graph_.imports) {
    if (!line.starts_with("import ") && !line.starts_with("from ")) continue;
    std::string without = ReplaceAll(text, "\n" + line + "\n", "\n");
    if (without.find(line.substr(line.rfind(' ') + 1)) == std::string::npos)
      text = std::move(without);
  }
  return text;
}

}  // namespace branchsmith::blame
