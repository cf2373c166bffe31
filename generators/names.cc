#include "generators/names.h"

#include <cctype>
#include <set>

namespace branchsmith::generators {
namespace {

// Hands out each name once: the first free one of `wishes`, else the first with a number.
class Namespace {
 public:
  std::string Claim(const std::vector<std::string>& wishes) {
    for (const std::string& wish : wishes) {
      if (taken_.insert(wish).second) return wish;
    }
    for (int number = 2;; ++number) {
      std::string name = wishes[0] + std::to_string(number);
      if (taken_.insert(name).second) return name;
    }
  }

 private:
  std::set<std::string> taken_;
};

std::string CamelCase(std::string_view snake_case) {
  std::string text;
  bool starts_word = true;
  for (const char letter : snake_case) {
    if (letter != '_') text += starts_word ? static_cast<char>(std::toupper(letter)) : letter;
    starts_word = letter == '_';
  }
  return text;
}

std::string ModeName(const Mode& mode) {
  if (mode.kind == Mode::Kind::kForward) return "Forward";
  return CamelCase(mode.target->Name()) + (mode.kind == Mode::Kind::kRewrite ? "To" : "Then") +
         CamelCase(mode.op->Name());
}

void NameVariables(const Program& program, const Function& function,
                   std::vector<std::string>& names) {
  Namespace locals;
  for (const Variable parameter : function.parameters) {
    names[parameter.id] =
        program.TypeOf(parameter).IsTensor() ? locals.Claim({"x", "y"}) : locals.Claim({"k"});
  }
  for (const Attribute& attribute : function.attributes) {
    const bool is_parameter = attribute.kind == Attribute::Kind::kParameter;
    names[attribute.variable.id] = locals.Claim({is_parameter ? "weight" : "stat"});
  }
  for (const Instruction& instruction : function.code) {
    for (const Variable output : instruction.outputs) {
      std::string& name = names[output.id];
      if (!name.empty()) continue;
      if (instruction.Is<BeginFor>()) {
        name = function.Reads(output) ? locals.Claim({"i", "j"}) : "_";
      } else if (program.TypeOf(output).kind == Type::Kind::kMask) {
        name = locals.Claim({"mask"});
      } else {
        name = locals.Claim({"h", "u", "v", "w"});
      }
    }
  }
}

}  // namespace

Names ChooseNames(const Program& program) {
  Names names;
  names.variables.resize(program.variables.size());
  Namespace globals;
  for (const Mode& mode : program.modes) names.modes.push_back(globals.Claim({ModeName(mode)}));
  for (const Function& function : program.functions) {
    if (names.functions.empty()) {
      names.functions.emplace_back(function.is_module ? "model" : "step");
    } else {
      names.functions.push_back(globals.Claim({function.is_module ? "block" : "helper"}));
    }
    names.classes.push_back(CamelCase(names.functions.back()));
    NameVariables(program, function, names.variables);
  }
  return names;
}

}  // namespace branchsmith::generators
