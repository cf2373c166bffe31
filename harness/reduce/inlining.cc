// Passes that change a definition together with its uses.
#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <ranges>

#include "harness/reduce/passes.h"

namespace branchsmith::reduce {
namespace {

// A line saved is not worth one that is hard to read.
constexpr std::size_t kLongestInlinedLine = 80;

// Only a guess: a function is often called under another name, as in `g = torch.compile(f)`.
bool MayCall(const Syntax& syntax, const Node& call, const Node& function) {
  const Node& callee = *call.Child("func");
  if (callee.kind == "Attribute" && function.owner->kind != "ClassDef") return false;
  if (callee.kind == "Attribute") return callee.name == function.name;
  return std::ranges::any_of(callee.Subtree(), [&](const Node* part) {
    if (!syntax.IsOwn(*part)) return false;
    const Node& binding = *syntax.VariableOf(*part).bindings.front();
    if (function.name == "__init__") return &binding == function.owner;
    return binding.kind == "Name" || &binding == &function;
  });
}

// The reads that get their value from this assignment, as far as the order of statements tells.
std::vector<const Node*> ReadsOf(const Syntax& syntax, const Node& assignment) {
  const Variable& variable = syntax.VariableOf(*assignment.Child("targets"));
  if (variable.bindings.size() == 1) return variable.reads;
  const auto next = std::ranges::lower_bound(variable.bindings, assignment.after);
  const Node* const end =
      next == variable.bindings.end() ? assignment.owner->after : (*next)->Statement().after;
  std::vector<const Node*> reads = variable.reads;
  std::erase_if(reads, [&](const Node* read) { return read < assignment.after || read >= end; });
  return reads;
}

std::size_t LineLengthAt(const Syntax& syntax, const Node& node) {
  return syntax.source().find('\n', node.begin) - syntax.source().rfind('\n', node.begin);
}

// The lambda's body with this call's arguments in it, or nothing if they do not plainly fit.
std::optional<std::string> Applied(const Node& lambda, const Node& call) {
  const std::vector<const Node*> parameters = lambda.Child("args")->In("args");
  const std::vector<const Node*> defaults = lambda.Child("args")->In("defaults");
  std::vector<const Node*> values = call.In("args");
  const std::ptrdiff_t left_out = std::ssize(parameters) - std::ssize(values);
  if (left_out < 0 || left_out > std::ssize(defaults)) return std::nullopt;
  values.insert(values.end(), defaults.end() - left_out, defaults.end());

  const Node& body = *lambda.Child("body");
  std::vector<const Node*> parts = body.Subtree();
  std::ranges::sort(parts, std::greater(), &Node::begin);
  std::string text(body.text);
  for (const Node* part : parts) {
    const auto parameter = std::ranges::find(parameters, part->name, &Node::name);
    if (part->kind != "Name" || parameter == parameters.end()) continue;
    // As inside an f-string before Python 3.12.
    if (part->begin < body.begin || part->end > body.end) return std::nullopt;
    text.replace(part->begin - body.begin, part->text.size(),
                 InBrackets(*values[parameter - parameters.begin()]));
  }
  return "(" + text + ")";
}

}  // namespace

Rewrites DropParameters(const Syntax& syntax) {
  Rewrites edits;
  for (const Node& node : syntax.nodes()) {
    const bool is_parameter = node.kind == "arg" && node.field == "args" && node.variable >= 0;
    if (!is_parameter || !syntax.VariableOf(node).reads.empty()) continue;
    const Node& function = *node.owner->owner;
    const std::vector<const Node*> parameters = node.Siblings();
    const std::size_t index = std::ranges::find(parameters, &node) - parameters.begin();
    const std::size_t implicit = function.owner->kind == "ClassDef" ? 1 : 0;
    if (index < implicit || function.kind == "Lambda") continue;
    Rewrite rewrite = {WithoutItems(parameters, index, index + 1)};
    for (const Node& call : syntax.nodes()) {
      const std::vector<const Node*> arguments = call.In("args");
      if (call.kind == "Call" && arguments.size() + implicit == parameters.size() &&
          MayCall(syntax, call, function)) {
        rewrite.push_back(WithoutItems(arguments, index - implicit, index - implicit + 1));
      }
    }
    if (rewrite.size() > 1) edits.push_back({function.name + " " + node.name, rewrite});
  }
  return edits;
}

Rewrites InlineVariables(const Syntax& syntax) {
  Rewrites edits;
  for (const Node& node : std::views::reverse(syntax.nodes())) {
    if (node.kind != "Assign" || node.Child("targets")->variable < 0) continue;
    const std::vector<const Node*> reads = ReadsOf(syntax, node);
    if (reads.empty() || node.owner->kind == "ClassDef") continue;
    const auto offer = [&](const Node& value) {
      Rewrite rewrite = {Instead(node, "pass")};
      for (const Node* read : reads) rewrite.push_back(Instead(*read, InBrackets(value)));
      edits.push_back({fmt::format("{} {}", node.text, value.text), rewrite});
    };
    const Node& value = *node.Child("value");
    const bool fits = reads.size() == 1 &&
                      LineLengthAt(syntax, *reads[0]) + value.text.size() <= kLongestInlinedLine;
    if (fits || value.children.empty()) offer(value);
  }
  return edits;
}

Rewrites InlineLambdas(const Syntax& syntax) {
  Rewrites edits;
  for (const Node& node : syntax.nodes()) {
    if (node.kind == "Lambda" && node.field == "func") {
      if (const auto body = Applied(node, *node.owner))
        edits.push_back({std::string(node.owner->text), {Instead(*node.owner, *body)}});
    }
    if (node.kind != "Assign" || node.Child("targets")->variable < 0) continue;
    const Node& lambda = *node.Child("value");
    if (lambda.kind != "Lambda") continue;
    const std::vector<const Node*> reads = ReadsOf(syntax, node);
    Rewrite rewrite = {Instead(node, "pass")};
    for (const Node* read : reads) {
      const auto body = read->field == "func" ? Applied(lambda, *read->owner) : std::nullopt;
      if (body) rewrite.push_back(Instead(*read->owner, *body));
    }
    if (rewrite.size() == reads.size() + 1) edits.push_back({std::string(node.text), rewrite});
  }
  return edits;
}

Rewrites InlineFunctions(const Syntax& syntax) {
  Rewrites edits;
  for (const Node& function : syntax.nodes()) {
    if (function.kind != "FunctionDef" || function.variable < 0) continue;
    const std::vector<const Node*>& reads = syntax.VariableOf(function).reads;
    if (reads.size() != 1 || reads[0]->field != "func" || function.Holds(*reads[0])) continue;
    const Node& call = *reads[0]->owner;
    const Node& caller = call.Statement();
    const std::vector<const Node*> parameters = function.Child("args")->In("args");
    const std::vector<const Node*> arguments = call.In("args");
    // Inlining a compiled function would take the compiler away.
    const Node* const decorator = function.Child("decorator_list");
    const bool is_compiled = decorator != nullptr && decorator->text.starts_with("torch.compile(");
    if (parameters.size() != arguments.size() || (is_compiled && caller.Scope().owner == nullptr))
      continue;

    const std::string indent = "\n" + syntax.IndentOf(caller);
    std::string before;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      if (parameters[i]->name != arguments[i]->text)
        before += fmt::format("{} = {}{}", parameters[i]->name, arguments[i]->text, indent);
    }
    std::vector<const Node*> body = function.In("body");
    const Node* const result =
        body.back()->kind == "Return" ? body.back()->Child("value") : nullptr;
    if (body.back()->kind == "Return") body.pop_back();
    if (!body.empty()) before += Lifted(syntax, body, caller) + indent;
    edits.push_back({function.name,
                     {Instead(function, "pass"),
                      {caller.begin, caller.begin, before},
                      Instead(call, result != nullptr ? InBrackets(*result) : "None")}});
  }
  return edits;
}

}  // namespace branchsmith::reduce
