#include "harness/blame/mending.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/triage/cause/python_files.h"

namespace branchsmith::blame {
namespace {

using reduce::Node;
using reduce::Syntax;

std::size_t StartOfLine(const Syntax& script, const Node& node) {
  return node.begin == 0 ? 0 : script.source().rfind('\n', node.begin - 1) + 1;
}

// After the docstring and the imports from `__future__`, which have to come first.
std::size_t Top(const Syntax& script) {
  for (const Node* statement : script.nodes().front().children) {
    const bool is_text = statement->kind == "Expr" && statement->children[0]->kind == "Constant";
    if (!is_text && !statement->text.starts_with("from __future__"))
      return StartOfLine(script, *statement);
  }
  return 0;
}

// The imports go to the top, since in a function they would make `torch` a local name.
Mended Before(const Syntax& script, const Node& statement, const Switch& off) {
  std::string imports;
  for (const std::string& module : off.imports) imports += "import " + module + "\n";
  const bool is_in_function = statement.Scope().owner != nullptr;
  std::string source = script.source();
  source.insert(StartOfLine(script, statement),
                triage::Indented((is_in_function ? "" : imports) + off.code + "\n",
                                 script.IndentOf(statement)));
  source.insert(Top(script), is_in_function ? imports : "");
  return {fmt::format("# before line {}:\n{}{}", script.LineOf(statement), imports, off.code),
          source};
}

}  // namespace

std::optional<Mended> WithSwitch(const Syntax& script, int line, const Switch& off) {
  const Node* statement = script.StatementAt(line);
  if (statement == nullptr) return std::nullopt;
  for (const Node* outer = statement->owner; !outer->IsScope(); outer = outer->owner) {
    if (outer->kind == "For" || outer->kind == "While") statement = outer;
  }
  return Before(script, *statement, off);
}

std::optional<Mended> WithLineDisabled(const Syntax& script, int line) {
  const Node* statement = script.StatementAt(line);
  const Node* value = statement == nullptr ? nullptr : statement->Child("value");
  if (value == nullptr) return std::nullopt;
  const std::string eager =
      fmt::format(value->kind == "Tuple" ? fmt::runtime("torch.compiler.disable(lambda: ({}))()")
                                         : fmt::runtime("torch.compiler.disable(lambda: {})()"),
                  value->text);
  const auto replaced = [&](std::size_t begin, std::size_t end) {
    return script.source()
        .substr(begin, end - begin)
        .replace(value->begin - begin, value->text.size(), eager);
  };
  const bool has_torch = std::ranges::any_of(script.nodes(), [](const Node& node) {
    return node.kind == "alias" && node.name == "torch";
  });
  return Mended{
      fmt::format("# in place of line {}:\n{}", script.LineOf(*statement),
                  replaced(statement->begin, statement->end)),
      replaced(0, script.source().size()).insert(Top(script), has_torch ? "" : "import torch\n")};
}

std::optional<Mended> WithReset(const Syntax& script, int line) {
  const Node* statement = script.StatementAt(line);
  if (statement == nullptr) return std::nullopt;
  return Before(script, *statement, {{"torch"}, "torch.compiler.reset()"});
}

Switch Disabling(const std::string& reference) {
  const std::string module = reference.substr(0, reference.find(':'));
  const bool is_own = module == "__main__";
  const std::string method = (is_own ? "" : module + ".") + reference.substr(module.size() + 1);
  Switch off{{"torch"}, fmt::format("{0} = torch.compiler.disable({0})", method)};
  if (!is_own) off.imports.push_back(module);
  return off;
}

std::string Relocated(const Syntax& script, const fs::path& home) {
  return std::string(script.source()).insert(Top(script), triage::LinesForHome(script, home));
}

}  // namespace branchsmith::blame
