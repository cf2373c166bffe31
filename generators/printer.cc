#include "generators/printer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <span>

#include "generators/control_flow.h"
#include "generators/names.h"

namespace branchsmith::generators {
namespace {

constexpr std::string_view kMayBreak = "  # may break";

std::string Commas(std::span<const std::string> items) {
  return fmt::format("{}", fmt::join(items, ", "));
}

std::string FloatText(double value) {
  return fmt::format("{}{}", value, value == std::floor(value) ? ".0" : "");
}

std::string NestedList(std::span<const double> data, std::span<const int> shape, int rows) {
  if (shape.empty()) return FloatText(data[0]);
  const std::size_t stride = data.size() / (shape[0] == kRows ? rows : shape[0]);
  std::vector<std::string> items;
  for (std::size_t at = 0; at < data.size(); at += stride) {
    items.push_back(NestedList(data.subspan(at, stride), shape.subspan(1), rows));
  }
  return "[" + Commas(items) + "]";
}

std::string DataText(const Data& data, const Type& type, int rows) {
  if (type.IsTensor()) return "torch.tensor(" + NestedList(data, type.shape, rows) + ")";
  return type.kind == Type::Kind::kInt ? fmt::to_string(data[0]) : FloatText(data[0]);
}

std::string LiteralText(Slot slot, double value) {
  if (slot == Slot::kDim) return fmt::format("dim={}", value);
  if (slot == Slot::kDims) return fmt::format("dims=[{}]", value);
  if (slot == Slot::kKeptDim) return fmt::format("dim={}, keepdim=True", value);
  return fmt::to_string(value);
}

// An expression, or for the in-place spellings a statement.
std::string ApplyText(const Apply& apply, std::span<const std::string> operands) {
  const std::string_view name = apply.op->Name();
  const std::string_view symbol = apply.op->symbol;
  switch (apply.spelling) {
    case Spelling::kFunction:
      return fmt::format("torch.{}({})", name, Commas(operands));
    case Spelling::kFunctional:
      return fmt::format("F.{}({})", name, Commas(operands));
    case Spelling::kMethod:
      return fmt::format("{}.{}({})", operands[0], name, Commas(operands.subspan(1)));
    case Spelling::kInfix:
      if (operands.size() == 1) return fmt::format("{}{}", symbol, operands[0]);
      return fmt::format("{} {} {}", operands[0], symbol, operands[1]);
    case Spelling::kBuiltin:
      return fmt::format("{}({})", name, Commas(operands));
    case Spelling::kInPlaceMethod:
      return fmt::format("{}.{}_({})", operands[0], name, Commas(operands.subspan(1)));
    case Spelling::kInPlaceInfix:
      return fmt::format("{} {}= {}", operands[0], symbol, operands[1]);
  }
  return {};
}

std::string_view ComparisonText(Comparison comparison) {
  constexpr std::array kSymbols = {">", "<", ">=", "<="};
  return kSymbols[static_cast<std::size_t>(comparison)];
}

class Printer {
 public:
  // fmt's debug format escapes a string the way that Python reads it.
  Printer(const Program& program, const std::string& backend)
      : program_(program),
        names_(ChooseNames(program)),
        backend_(fmt::format("backend={:?}", backend)) {}

  Script Run() {
    PrintImports();
    for (std::size_t i = 0; i < program_.modes.size(); ++i) PrintMode(i);
    for (std::size_t i = program_.functions.size(); i-- > 0;) PrintFunction(i);
    Gap();
    PrintSetUp();
    for (std::size_t i = 0; i < program_.calls.size(); ++i) PrintCall(i);
    return script_;
  }

 private:
  template <typename... Args>
  void Line(int indent, fmt::format_string<Args...> format, Args&&... args) {
    script_.source.append(4 * static_cast<std::size_t>(indent), ' ');
    script_.source += fmt::format(format, std::forward<Args>(args)...) + '\n';
    ++lines_;
  }

  void Gap() {
    Line(0, "");
    Line(0, "");
  }

  void PrintImports() {
    Line(0, "# branchsmith: breaks are marked");
    Line(0, "import torch");
    if (Contains<Apply>(program_, [](Apply op) { return op.spelling == Spelling::kFunctional; })) {
      Line(0, "import torch.nn.functional as F");
    }
    if (std::ranges::any_of(program_.functions, &Function::is_module)) {
      Line(0, "from torch import nn");
    }
    if (!program_.modes.empty()) Line(0, "from torch.overrides import TorchFunctionMode");
  }

  void PrintMode(std::size_t index) {
    constexpr std::string_view kForward = "func(*args, **(kwargs or {}))";
    const Mode& mode = program_.modes[index];
    const auto if_target = [&] {
      Line(2, "if func in (torch.{0}, torch.Tensor.{0}):", mode.target->Name());
    };
    Gap();
    Line(0, "class {}(TorchFunctionMode):", names_.modes[index]);
    Line(1, "def __torch_function__(self, func, types, args=(), kwargs=None):");
    if (mode.kind == Mode::Kind::kPostprocess) {
      Line(2, "out = {}{}", kForward, kMayBreak);
      if_target();
      Line(3, "out = out {} {}", mode.op->symbol, mode.literal);
      Line(2, "return out");
      return;
    }
    if (mode.kind == Mode::Kind::kRewrite) {
      if_target();
      Line(3, "func = torch.{}", mode.op->Name());
    }
    Line(2, "return {}{}", kForward, kMayBreak);
  }

  void PrintFunction(std::size_t index) {
    const Function& function = program_.functions[index];
    const int indent = function.is_module ? 1 : 0;
    Gap();
    if (function.is_module) {
      Line(0, "class {}(nn.Module):", names_.classes[index]);
      PrintConstructor(function);
    }
    if (index == 0 && program_.compile_style == CompileStyle::kDecorator) {
      Line(indent, "@torch.compile({})", backend_);
    }
    std::vector<std::string> parameters = NamesOf(function.parameters);
    if (function.is_module) parameters.insert(parameters.begin(), "self");
    Line(indent, "def {}({}):", function.is_module ? "forward" : names_.functions[index],
         Commas(parameters));
    PrintBlock(index, {0, function.code.size()}, indent + 1);
  }

  void PrintConstructor(const Function& module) {
    const std::set<std::size_t> submodules = ModulesCalledBy(module);
    if (module.attributes.empty() && submodules.empty()) return;
    Line(1, "def __init__(self):");
    Line(2, "super().__init__()");
    for (const Attribute& attribute : module.attributes) {
      const std::string& name = names_.variables[attribute.variable.id];
      const std::string data = DataText(attribute.data, program_.TypeOf(attribute.variable), 1);
      if (attribute.kind == Attribute::Kind::kParameter) {
        Line(2, "self.{} = nn.Parameter({})", name, data);
      } else {
        Line(2, "self.register_buffer({:?}, {})", name, data);
      }
    }
    for (const std::size_t submodule : submodules) Line(2, "self.{}", Instantiation(submodule));
    Line(0, "");
  }

  void PrintBlock(std::size_t function, Span span, int indent) {
    const Code& code = program_.functions[function].code;
    if (span.Size() == 0) Line(indent, "pass");
    for (std::size_t i = span.begin; i < span.end; ++i) {
      const std::vector<std::string> inputs = InputsOf({function, i});
      const std::string outputs = Commas(NamesOf(code[i].outputs));
      const auto print_body = [&] {
        const Span body = BlockOf(code, i);
        PrintBlock(function, body, indent + 1);
        i = body.end;
      };
      const Overloaded print{
          [&](const Apply& apply) {
            Line(indent, "{}{}", IsInPlace(apply.spelling) ? "" : outputs + " = ",
                 ApplyText(apply, inputs));
          },
          [&](const Invoke& invoke) {
            const bool is_submodule = program_.functions[function].is_module &&
                                      program_.functions[invoke.function].is_module;
            Line(indent, "{} = {}{}({})", outputs, is_submodule ? "self." : "",
                 names_.functions[invoke.function], Commas(inputs));
          },
          [&](const Return&) { Line(indent, "return {}", Commas(inputs)); },
          [&](const BeginIf&) {
            PrintBranch({function, i}, indent);
            i = ArmsOf(code, i).otherwise.end;
          },
          [&](const BeginFor& loop) {
            Line(indent, "for {} in range({}):", outputs, loop.trips);
            print_body();
          },
          [&](const BeginWith& with) {
            Line(indent, "with {}():", names_.modes[with.mode]);
            print_body();
          },
          [](const Else&) {},
          [](const End&) {},
      };
      std::visit(print, code[i].operation);
    }
  }

  void PrintBranch(Site site, int indent) {
    const Code& code = program_.functions[site.function].code;
    const auto& branch = std::get<BeginIf>(code[site.index].operation);
    Line(indent, "{} {} {} {}:{}", IsElif(code, site.index) ? "elif" : "if",
         ApplyText({branch.summary, Spelling::kMethod}, InputsOf(site)),
         ComparisonText(branch.comparison), branch.threshold, kMayBreak);
    script_.branch_on_line[lines_] = site;
    const Arms arms = ArmsOf(code, site.index);
    PrintBlock(site.function, arms.taken, indent + 1);
    if (IsElif(code, arms.otherwise.begin)) {
      PrintBranch({site.function, arms.otherwise.begin}, indent);
    } else if (arms.otherwise.Size() > 0) {
      Line(indent, "else:");
      PrintBlock(site.function, arms.otherwise, indent + 1);
    }
  }

  void PrintSetUp() {
    std::set<std::size_t> global_modules;
    if (program_.functions[0].is_module) global_modules.insert(0);
    for (const Function& function : program_.functions) {
      if (!function.is_module) global_modules.merge(ModulesCalledBy(function));
    }
    for (const std::size_t module : global_modules) Line(0, "{}", Instantiation(module));
    if (program_.compile_style == CompileStyle::kCall) {
      Line(0, "{0} = torch.compile({0}, {1})", names_.functions[0], backend_);
    } else if (program_.compile_style == CompileStyle::kModuleMethod) {
      Line(0, "{}.compile({})", names_.functions[0], backend_);
    }
  }

  void PrintCall(std::size_t index) {
    const Call& call = program_.calls[index];
    const Function& entry = program_.functions[0];
    const std::vector<std::string> arguments = NamesOf(entry.parameters);
    // Only what changes is set again, unless the last call may have overwritten it.
    const bool writes = Contains<Apply>(program_, [](Apply op) { return IsInPlace(op.spelling); });
    if (!script_.source.ends_with("\n\n")) Line(0, "");
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const Type& type = program_.TypeOf(entry.parameters[i]);
      if (index == 0 || (writes && type.IsTensor()) ||
          call.arguments[i] != program_.calls[index - 1].arguments[i]) {
        Line(0, "{} = {}", arguments[i], DataText(call.arguments[i], type, call.rows));
      }
    }
    int indent = 0;
    for (const std::size_t mode : call.modes) Line(indent++, "with {}():", names_.modes[mode]);
    Line(indent, "out = {}({})", names_.functions[0], Commas(arguments));
    const bool is_tuple = entry.code.back().inputs.size() > 1;
    Line(0, "print({})", is_tuple ? "[t.tolist() for t in out]" : "out.tolist()");
  }

  [[nodiscard]] std::string Instantiation(std::size_t module) const {
    return fmt::format("{} = {}()", names_.functions[module], names_.classes[module]);
  }

  [[nodiscard]] std::set<std::size_t> ModulesCalledBy(const Function& function) const {
    std::set<std::size_t> modules;
    for (const Instruction& instruction : function.code) {
      const auto* invoke = instruction.As<Invoke>();
      if (invoke && program_.functions[invoke->function].is_module)
        modules.insert(invoke->function);
    }
    return modules;
  }

  [[nodiscard]] std::vector<std::string> NamesOf(const std::vector<Variable>& variables) const {
    std::vector<std::string> names;
    names.reserve(variables.size());
    for (const Variable variable : variables) names.push_back(names_.variables[variable.id]);
    return names;
  }

  [[nodiscard]] std::vector<std::string> InputsOf(Site site) const {
    const Function& function = program_.functions[site.function];
    const Instruction& instruction = function.code[site.index];
    std::vector<std::string> texts;
    for (const Operand& input : instruction.inputs) {
      if (const auto* variable = std::get_if<Variable>(&input)) {
        texts.push_back((function.HasAttribute(*variable) ? "self." : "") +
                        names_.variables[variable->id]);
      } else {
        const Slot slot = instruction.As<Apply>()->op->slots[texts.size()];
        texts.push_back(LiteralText(slot, std::get<double>(input)));
      }
    }
    return texts;
  }

  const Program& program_;
  Names names_;
  std::string backend_;
  Script script_;
  int lines_ = 0;
};

}  // namespace

Script Print(const Program& program, const std::string& backend) {
  return Printer(program, backend).Run();
}

}  // namespace branchsmith::generators
