#include "generators/build/printer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "generators/build/construct.h"
#include "generators/ir/data.h"
#include "generators/ir/inputs.h"
#include "generators/ir/names.h"
#include "generators/strings.h"

namespace branchsmith::generators {
namespace {

constexpr std::string_view kMayBreak = "  # may break";

// The gradients differ from one element to the next, so that none is lost in a sum.
constexpr std::string_view kBackward =
    "tracked = [v for v in out if torch.is_tensor(v) and v.requires_grad]\n"
    "torch.autograd.backward(tracked, [v.detach().clamp(-2, 2) + 3 for v in tracked])";

struct Line {
  std::string text;
  Origin origin;
};
using Lines = std::vector<Line>;

// The function whose body is being printed.
struct Place {
  std::string owner;  // of attributes: "self.", "model.", or nothing where they are parameters
  std::optional<std::vector<Id>> outputs;  // empty in the entry point
};

std::string Imports(const std::string& code, bool is_on_cpu) {
  static constexpr std::array kModules = {
      "abc",   "bisect",    "collections", "contextlib", "contextvars", "copy",      "dataclasses",
      "enum",  "fractions", "functools",   "heapq",      "inspect",     "itertools", "logging",
      "math",  "operator",  "os",          "random",     "re",          "sys",       "time",
      "types", "typing",    "warnings",    "weakref"};
  static constexpr std::array<std::pair<const char*, const char*>, 9> kFromTorch = {{
      {"torch._functorch.config", "import torch._functorch.config"},
      {"torch._inductor.config", "import torch._inductor.config"},
      {"F.", "import torch.nn.functional as F"},
      {"checkpoint(", "from torch.utils.checkpoint import checkpoint"},
      {"forward_ad.", "from torch.autograd import forward_ad"},
      {"nn.", "from torch import nn"},
      {"pytree.", "from torch.utils import _pytree as pytree"},
      {"TorchDispatchMode", "from torch.utils._python_dispatch import TorchDispatchMode"},
      {"TorchFunctionMode", "from torch.overrides import TorchFunctionMode"},
  }};
  const auto uses = [&](const std::string& word) {
    return std::ranges::any_of(std::string_view(" \n([{@=*-"),
                               [&](char before) { return Has(code, before + word); });
  };
  std::string text;
  for (const char* module : kModules) {
    if (uses(module + std::string(".")) || uses(module + std::string("\n")))
      text += fmt::format("import {}\n", module);
  }
  if (!text.empty()) text += "\n";
  text += uses("np.") ? "import numpy as np\nimport torch\n" : "import torch\n";
  for (const auto& [word, line] : kFromTorch) {
    if (uses(word)) text += line + std::string("\n");
  }
  if (!is_on_cpu) text += fmt::format("\n{}\n", fmt::join(kTf32Off, "\n"));
  // Layers draw their weights.
  if (uses("nn.") || Has(code, "rand_like") || Has(code, "dropout")) {
    text += is_on_cpu ? "\ntorch.default_generator.manual_seed(0)\n" : "\ntorch.manual_seed(0)\n";
  }
  if (uses("random.")) text += "\nrandom.seed(0)\n";
  return text;
}

bool IsPredictable(const Program& program) {
  if (program.IsDense()) return false;
  // Contexts are checked too: one can remain after its construct's statements were removed.
  const auto marks_its_breaks = [&](const Code& context) {
    const std::vector<Mention> mentions = Mentions(context);
    return !mentions.empty() && Has(program.variables[mentions[0].variable].initial, kMayBreak);
  };
  for (const Call& call : program.calls) {
    if (!std::ranges::all_of(call.contexts, marks_its_breaks)) return false;
  }
  const auto has_trait = [](const std::string& name) { return HasTrait(name, kIsPredictable); };
  return std::ranges::all_of(program.contexts, marks_its_breaks) &&
         std::ranges::all_of(ConstructsIn(program), has_trait);
}

class Printer {
 public:
  Printer(const Program& program, const PrintSettings& settings)
      : program_(program),
        settings_(settings),
        names_(program),
        statements_(Flatten(program.statements)),
        is_module_(!names_.In(Home::kAttribute).empty()) {
    script_.is_marked = IsPredictable(program);
  }

  Script Run() && {
    const Lines entry = Entry();
    Lines all;
    if (program_.IsDense() && settings_.purpose != Purpose::kVocabulary)
      Add(all, "", "\n\n" + std::string(kDrawFunction));
    for (const Id id : names_.In(Home::kDefinition)) {
      Add(all, "", "\n\n" + Render(program_.variables[id].initial, {}));
    }
    all.insert(all.end(), hoisted_.begin(), hoisted_.end());
    if (!names_.In(Home::kGlobal).empty()) Add(all, "", "\n");
    for (const Id id : names_.In(Home::kGlobal)) Add(all, "", Initialisation(id, {}));
    all.insert(all.end(), entry.begin(), entry.end());
    const std::string margin = AddCompilerOptions(all);
    for (std::size_t index = 0; index < program_.calls.size(); ++index) AddCall(all, margin, index);

    std::string code;
    for (const Line& line : all) code += line.text + "\n";
    const std::string head = (script_.is_marked ? std::string(kMarkedHeading) + "\n" : "") +
                             Imports(code, settings_.device == "cpu");
    script_.source = head + code;
    script_.lines.resize(Occurrences(head, "\n"));
    for (const Line& line : all) script_.lines.push_back(line.origin);
    return std::move(script_);
  }

 private:
  void Add(Lines& lines, const std::string& indent, std::string_view text,
           Origin origin = {}) const {
    for (std::string_view line : Split(text, '\n')) {
      if (!script_.is_marked && line.ends_with(kMayBreak)) line.remove_suffix(kMayBreak.size());
      lines.push_back({line.empty() ? "" : indent + std::string(line), origin});
    }
  }

  [[nodiscard]] bool IsProbe() const {
    return settings_.purpose == Purpose::kProbe || settings_.purpose == Purpose::kDescribing;
  }

  // A dense program of one call has been reduced, and is given a print of what differs.
  [[nodiscard]] bool Shows() const {
    return settings_.purpose == Purpose::kTest &&
           (!program_.IsDense() || program_.calls.size() > 1);
  }

  [[nodiscard]] std::string Data(Rng& rng, const Variable& variable) const {
    if (!program_.IsDense()) return TensorLiteral(rng, variable, rows_);
    if (settings_.purpose != Purpose::kVocabulary)
      return DrawnTensor(rng, variable, rows_, inputs_);
    return fmt::format("torch.tensor({}, dtype={})",
                       IsNonFinite(inputs_) ? "[torch.nan, torch.inf]" : "1",
                       Spelled(variable.type.dtype));
  }

  // Returns how far the calls are indented.
  std::string AddCompilerOptions(Lines& lines) const {
    std::vector<std::string> patches;
    for (const auto& [option, value] : program_.compiler_options) {
      const std::size_t dot = option.find('.');
      patches.push_back(fmt::format("torch.{}.config.patch({{{:?}: {}}})", option.substr(0, dot),
                                    option.substr(dot + 1), value));
    }
    if (patches.empty()) return "";
    Add(lines, "", fmt::format("\nwith {}:", fmt::join(patches, ", ")));
    return "    ";
  }

  [[nodiscard]] Home HomeOf(Id id) const { return program_.variables[id].home; }

  [[nodiscard]] std::string Name(Id id, const Place& place) const {
    return (HomeOf(id) == Home::kAttribute ? place.owner : "") + names_[id];
  }

  [[nodiscard]] std::string List(const std::vector<Id>& ids, const Place& place) const {
    std::vector<std::string> names(ids.size());
    std::ranges::transform(ids, names.begin(), [&](Id id) { return Name(id, place); });
    return fmt::format("{}", fmt::join(names, ", "));
  }

  // Fills the holes that mean the same everywhere, and leaves the others to `rest`.
  std::string Render(std::string_view code, const Place& place,
                     const std::function<Code(std::string_view)>& rest = nullptr) const {
    return Substitute(code, [&](const Hole& hole) {
      if (const std::optional<Id> id = hole.Variable()) return Name(*id, place);
      if (hole.binds) return hole.Text();
      if (hole.name == "BACKEND") return fmt::format("{:?}", settings_.backend);
      if (hole.name == "DEVICE") return ToDevice();
      return rest ? rest(hole.name) : hole.Text();
    });
  }

  [[nodiscard]] std::string ToDevice() const {
    return settings_.device == "cpu" ? "" : fmt::format(".to({:?})", settings_.device);
  }

  [[nodiscard]] std::string Initialisation(Id id, const Place& place) const {
    const Variable& variable = program_.variables[id];
    Rng rng(variable.salt, values_);
    Code initial = variable.initial;
    if (inputs_ == Inputs::kSample && !variable.sample.empty())
      initial = variable.sample + (Has(initial, ".requires_grad_()") ? ".requires_grad_()" : "");
    return Name(id, place) + " = " + Render(initial, place, [&](std::string_view) {
             return Data(rng, variable) + ToDevice();
           });
  }

  // What the block mentions, or only what it binds, of the variables that exist outside it.
  [[nodiscard]] std::vector<Id> Outer(const Block& block, bool only_bound,
                                      const std::set<Home>& homes) const {
    std::set<Id> ids;
    for (const auto& [id, binds] : Mentions(block)) {
      const bool exists = HomeOf(id) != Home::kLocal || defined_.contains(id);
      if (exists && homes.contains(HomeOf(id)) && (binds || !only_bound)) ids.insert(id);
    }
    return {ids.begin(), ids.end()};
  }

  void AddDeclarations(Lines& lines, const std::string& indent, const Block& block,
                       const std::set<Home>& nonlocal) const {
    for (const auto& [word, homes] :
         {std::pair("global ", std::set{Home::kGlobal}), std::pair("nonlocal ", nonlocal)}) {
      const std::vector<Id> ids = Outer(block, true, homes);
      if (!ids.empty()) Add(lines, indent, word + List(ids, {}));
    }
  }

  void AddBlock(Lines& lines, const std::string& indent, const Block& block, const Place& place) {
    for (const Statement& statement : block) AddStatement(lines, indent, statement, place);
    if (block.empty()) Add(lines, indent, "pass");
  }

  void AddStatement(Lines& lines, const std::string& indent, const Statement& statement,
                    const Place& outer) {
    using enum Home;
    const Origin origin{std::ranges::find(statements_, &statement) - statements_.begin()};
    bool is_hoisted = Has(statement.text, "$HERE");
    std::vector<Id> inputs;
    std::vector<Id> outputs;
    if (is_hoisted && !statement.blocks.empty()) {
      const std::set passed = {kLocal, kPrologue, kArgument, kCell, kAttribute};
      inputs = Outer(statement.blocks[0], false, passed);
      outputs = Outer(statement.blocks[0], true, passed);
    }
    Place place = is_hoisted ? Place{"", outputs} : outer;
    std::size_t next_block = 0;
    std::size_t next_condition = 0;
    const auto own_holes = [&](std::string_view name) -> std::string {
      if (name == "INPUTS") return List(inputs, place);
      if (name == "OUTPUTS") return outputs.empty() ? "None" : List(outputs, place);
      if (name == "ASSIGN") return outputs.empty() ? "" : List(outputs, place) + " = ";
      if (name == "RESULTS") return place.outputs ? List(*place.outputs, place) : early_results_;
      if (name == "MEASURE") {
        script_.conditions.push_back({*origin.statement, next_condition});
        return IsProbe() ? fmt::format("__sample__({}, ", script_.conditions.size() - 1) : "";
      }
      if (name != "THRESHOLD") return "$" + std::string(name);
      const Condition& condition = statement.conditions.at(next_condition++);
      return fmt::format("{} {} {}", IsProbe() ? ")" : "", condition.comparison,
                         FloatLiteral(condition.threshold));
    };

    Lines top;
    if (is_hoisted) Add(top, "", "\n");
    for (const std::string_view line : Split(statement.text, '\n')) {
      Lines& into = is_hoisted ? top : lines;
      const std::string margin = is_hoisted ? "" : indent;
      if (line == "$HERE") {
        is_hoisted = false;
        place = outer;
      } else if (const std::optional<BlockKind> kind = BlockKindOf(line)) {
        const Block& block = statement.blocks.at(next_block++);
        const std::string inner = margin + std::string(line.find('$'), ' ');
        std::set nonlocal = {kLocal, kPrologue, kArgument, kCell};
        if (place.owner.empty()) nonlocal.insert(kAttribute);
        if (kind == BlockKind::kFunction) AddDeclarations(into, inner, block, {});
        if (kind == BlockKind::kClosure) AddDeclarations(into, inner, block, nonlocal);
        AddBlock(into, inner, block, place);
      } else {
        const std::string mark(Has(line, "$THRESHOLD") ? kMayBreak : "");
        Add(into, margin, Render(line, place, own_holes) + mark, origin);
        for (const Mention& mention : Mentions(line)) defined_.insert(mention.variable);
      }
    }
    hoisted_.insert(hoisted_.end(), top.begin(), top.end());
  }

  [[nodiscard]] std::string Tuple(const std::vector<Id>& ids, const Place& place) const {
    return ids.size() > 1 ? List(ids, place) : "(" + List(ids, place) + (ids.empty() ? ")" : ",)");
  }

  void AddBody(Lines& lines, const std::string& indent) {
    using enum Home;
    const Place place{"self."};
    AddDeclarations(lines, indent, program_.statements, {kCell});
    for (const Id id : names_.In(kPrologue)) Add(lines, indent, Initialisation(id, place));
    for (const Statement& statement : program_.statements) {
      std::vector<Id> early = Outer({statement}, true, {kLocal, kArgument});
      for (const Id id : program_.results) {
        const bool exists = HomeOf(id) != kLocal || defined_.contains(id);
        if (exists && std::ranges::count(early, id) == 0) early.push_back(id);
      }
      early_results_ = Tuple(early, place);
      AddStatement(lines, indent, statement, place);
    }
    Add(lines, indent, "return " + Tuple(program_.results, place));
  }

  Lines Entry() {
    const std::string options = Render("backend=$BACKEND" + program_.options, {});
    const std::vector<Id> cells = names_.In(Home::kCell);
    const std::string indent = cells.empty() ? "" : "    ";
    Lines lines;
    Add(lines, "", cells.empty() ? "\n" : "\n\ndef make():");
    for (const Id id : cells) Add(lines, indent, Initialisation(id, {}));
    if (!cells.empty()) Add(lines, "", "");
    const std::string parameters = List(names_.parameters(), {});
    if (is_module_) {
      Add(lines, indent,
          "class Model(nn.Module):\n    def __init__(self):\n        super().__init__()");
      for (const Id id : names_.In(Home::kAttribute)) {
        Add(lines, indent + "        ", Initialisation(id, {"self."}));
      }
      Add(lines, indent,
          fmt::format("\n    def forward(self{}{}):", parameters.empty() ? "" : ", ", parameters));
    } else {
      if (program_.is_decorated) Add(lines, indent, fmt::format("@torch.compile({})", options));
      Add(lines, indent, fmt::format("def {}({}):", FunctionName(), parameters));
    }
    AddBody(lines, indent + (is_module_ ? "        " : "    "));
    const std::string made = is_module_ ? "Model()" : FunctionName();
    if (!cells.empty()) Add(lines, indent, "\nreturn " + made);
    if (Shows()) {
      Add(lines, "",
          fmt::format("\n\ndef show(out):\n    print([v{}.tolist() if torch.is_tensor(v) else v "
                      "for v in out])",
                      program_.IsDense() ? ".flatten()[-8:]" : ""));
    }
    Add(lines, "", "\n");
    const std::string compiled = is_module_ ? "model" : FunctionName();
    if (is_module_ || !cells.empty())
      Add(lines, "", compiled + " = " + (cells.empty() ? made : "make()"));
    if (settings_.purpose == Purpose::kDescribing) {
      Add(lines, "", "step = " + compiled);
    } else if (!program_.is_decorated) {
      // Some of Dynamo's switches are read here rather than at the call.
      const auto switches = std::ranges::find_if(
          program_.contexts, [](const Code& each) { return Has(each, "config.patch("); });
      const bool has_switches = switches != program_.contexts.end();
      if (has_switches) Add(lines, "", "with " + *switches + ":");
      Add(lines, has_switches ? "    " : "",
          fmt::format("step = torch.compile({}, {})", compiled, options));
    } else if (is_module_) {
      Add(lines, "", fmt::format("model.compile({})\nstep = model", options));
    }
    return lines;
  }

  [[nodiscard]] std::string FunctionName() const {
    return program_.is_decorated ? "step" : "forward";
  }

  void AddCall(Lines& lines, const std::string& margin, std::size_t index) {
    const Call& call = program_.calls[index];
    const Place place{"model."};
    const auto add = [&](const std::string& indent, std::string_view text,
                         bool is_backward = false) {
      Add(lines, margin + indent, text, {.call = index, .is_backward = is_backward});
    };
    if (!lines.back().text.empty() && !lines.back().text.ends_with(':')) add("", "");
    inputs_ = call.inputs;
    if (call.values != 0) values_ = call.values;
    if (call.rows >= 0) rows_ = call.rows;
    if (call.values != 0 || call.rows >= 0) {
      for (const Id id : names_.In(Home::kArgument)) {
        if (index == 0 || program_.variables[id].is_renewed) add("", Initialisation(id, place));
      }
      for (const Code& change : argument_changes_) add("", Render(change, place));
    }
    for (const Code& change : call.changes) {
      if (!names_.HasEffect(change)) continue;
      add("", Render(change, place));
      const std::vector<Mention> mentions = Mentions(change);
      if (!mentions.empty() && program_.variables[mentions[0].variable].is_renewed) {
        argument_changes_.push_back(change);
      }
    }
    std::vector<Code> contexts = program_.contexts;
    contexts.insert(contexts.end(), call.contexts.begin(), call.contexts.end());
    const std::string indent = contexts.empty() ? "" : "    ";
    const std::string entered = Render(fmt::format("{}", fmt::join(contexts, ", ")), place);
    if (Has(entered, "suppress(")) add("", "out = ()");
    if (!contexts.empty()) add("", "with " + entered + ":");
    add(indent, fmt::format("out = step({})", List(names_.parameters(), place)));
    if (Shows()) add("", "show(out)");
    if (settings_.purpose == Purpose::kDescribing) add("", "__describe__(out)");
    if (settings_.purpose == Purpose::kVocabulary) {
      if (program_.has_backward) add("", "out.backward()");
    } else if (program_.HasBackwardAfter(call) || (IsProbe() && !IsNonFinite(call.inputs))) {
      add("", kBackward, true);
    }
  }

  const Program& program_;
  const PrintSettings& settings_;
  Names names_;
  std::vector<const Statement*> statements_;
  bool is_module_;
  Script script_;
  Lines hoisted_;
  std::set<Id> defined_;  // by the lines printed so far
  std::string early_results_;
  std::uint32_t values_ = 0;
  int rows_ = 0;
  // At first for the weights, whose sums must not be exact, or folding them would be a difference.
  Inputs inputs_ = Inputs::kInexact;
  std::vector<Code> argument_changes_;  // repeated whenever the arguments are made afresh
};

}  // namespace

Script Print(const Program& program, const PrintSettings& settings) {
  return Printer(program, settings).Run();
}

}  // namespace branchsmith::generators
