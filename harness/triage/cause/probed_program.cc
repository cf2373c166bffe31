#include "harness/triage/cause/probed_program.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <regex>
#include <set>
#include <utility>

#include "generators/strings.h"
#include "harness/triage/cause/python_files.h"

namespace branchsmith::triage {
namespace {

using generators::Has;
using reduce::Node;

bool IsInside(const Node& node, std::initializer_list<const char*> kinds) {
  for (const Node* outer = node.owner; outer != nullptr; outer = outer->owner) {
    if (std::ranges::count(kinds, outer->kind) > 0) return true;
  }
  return false;
}

// Python allows no `:=` in what a comprehension loops over.
bool IsIterated(const Node& value) {
  for (const Node* node = &value; node->owner != nullptr; node = node->owner) {
    if (node->field == "iter" && node->owner->kind == "comprehension") return true;
  }
  return false;
}

bool MayBeCaught(const Node& statement) {
  for (const Node* outer = statement.owner; outer != nullptr; outer = outer->owner) {
    const std::string_view head = outer->text.substr(0, outer->text.find('\n'));
    if (outer->kind == "Try" || (outer->kind == "With" && Has(head, "suppress("))) return true;
  }
  return false;
}

bool MakesCallable(std::string_view code) {
  return Has(code, "compile") || Has(code, ".module()") || Has(code, "aoti_load_package");
}

class Prober {
 public:
  Prober(const reduce::Syntax& program, const oracles::Evidence& evidence, const Trial& trial)
      : program_(program), evidence_(evidence), trial_(trial) {}

  std::optional<std::string> Write(const std::string& seeding, int visit) && {
    const Node* const statement = evidence_.site.IsEnd() ? nullptr : StatementOf(evidence_.site);
    if (statement == nullptr && !evidence_.site.IsEnd()) return std::nullopt;
    if (!evidence_.probe.watch.empty() && !Watch(statement)) return std::nullopt;
    std::string ending;
    if (!evidence_.IsError()) {
      const std::optional<std::string> probe = Spelled(evidence_.probe.expression, statement, "");
      if (!probe) return std::nullopt;
      if (statement == nullptr) ending = "return " + *probe + "\n";
      // What a call leaves behind is compared even if it raises an error on both sides.
      if (statement != nullptr && MayBeCaught(*statement) &&
          !evidence_.Concerns(oracles::Concern::kResults))
        Guard(*statement, "except Exception:\n    pass");
      if (statement != nullptr) After(*statement, Leaving(*statement, *probe, visit));
    } else if (statement != nullptr && (!OnlyRaises(evidence_) || MayBeCaught(*statement))) {
      CatchError(*statement, visit);
    } else if (!OnlyRaises(evidence_)) {
      return std::nullopt;
    }
    return Assembled(statement, seeding, ending);
  }

 private:
  [[nodiscard]] const Node* StatementOf(const oracles::Site& site) const {
    const Node* statement =
        site.file == trial_.settings.run.script ? program_.StatementAt(site.line) : nullptr;
    const bool is_simple =
        statement != nullptr && statement->kind != "Return" && statement->Child("body") == nullptr;
    return is_simple ? statement : nullptr;
  }

  [[nodiscard]] std::string_view DefinitionOf(const Node& name) const {
    return name.variable < 0 ? "" : program_.VariableOf(name).bindings.back()->Statement().text;
  }

  [[nodiscard]] bool IsCompiledCall(const Node& node) const {
    const Node* callee = node.kind == "Call" ? node.Child("func") : nullptr;
    if (callee == nullptr) return false;
    if (callee->kind == "Call") return MakesCallable(callee->text);
    return callee->kind == "Name" && program_.IsOwn(*callee) &&
           MakesCallable(DefinitionOf(*callee));
  }

  // The compiled call or the backward pass in the statement.
  [[nodiscard]] const Node* CallIn(const Node& statement, bool is_backward) const {
    const auto likelihood = [&](const Node* node) {
      const Node* callee = node->kind == "Call" ? node->Child("func") : nullptr;
      if (callee == nullptr) return 0;
      if (is_backward) return int{callee->name == "backward" || callee->name == "grad"};
      return IsCompiledCall(*node) ? 2 : int{callee->kind == "Name" && program_.IsOwn(*callee)};
    };
    const Node* best = std::ranges::max(statement.Subtree(), {}, likelihood);
    return likelihood(best) > 0 ? best : nullptr;
  }

  // The statement that made an earlier call. An exported program has no frames to tell it by.
  [[nodiscard]] const Node* StatementOfEvent(int event, const Node* probed) const {
    const Node* statement = nullptr;
    for (const Node& node : program_.nodes()) {
      if (IsCompiledCall(node) && (probed == nullptr || node.begin < probed->end))
        statement = &node.Statement();
    }
    for (const oracles::Frame& frame : trial_.compiled.frames) {
      if (frame.event <= event) statement = StatementOf(frame.site);
    }
    return statement;
  }

  // What `torch.compile` was given.
  [[nodiscard]] std::string SubjectOf(const Node& callee) const {
    const Node* made = &callee;
    if (callee.variable >= 0) {
      const Node& definition = program_.VariableOf(callee).bindings.back()->Statement();
      if (definition.Child("decorator_list") != nullptr) return callee.name + ".__wrapped__";
      made = definition.Child("value");
    }
    const bool is_compiling = made != nullptr && made->text.starts_with("torch.compile(");
    if (is_compiling && made->Child("args") != nullptr)
      return std::string(made->Child("args")->text);
    return fmt::format("getattr({0}, '__wrapped__', {0})", callee.text);
  }

  // A name for the value of this expression, which holds after its statement.
  std::string NameOf(const Node& value, const std::string& new_name) {
    const Node& statement = value.Statement();
    const auto rebinds = [&](const Node* each) { return each->binds && each->name == value.name; };
    if (value.kind == "Name" && std::ranges::none_of(statement.Subtree(), rebinds))
      return value.name;
    const Node* target = statement.Child("targets");
    if (value.owner == &statement && target != nullptr && target->kind == "Name")
      return target->name;
    const bool is_kept = IsIterated(value);
    const auto [named, is_new] =
        names_.try_emplace(&value, is_kept ? fmt::format("kept_values['{}']", new_name) : new_name);
    if (is_new && value.owner == &statement && statement.kind == "Expr") {
      insertions_.emplace(value.begin, new_name + " = ");
    } else if (is_new) {
      keeps_ |= is_kept;
      insertions_.emplace(value.begin, is_kept ? fmt::format("(kept_values.update({}=", new_name)
                                               : fmt::format("({} := ", new_name));
      insertions_.emplace_hint(insertions_.lower_bound(value.end), value.end,
                               is_kept ? ") or " + named->second + ")" : ")");
    }
    return named->second;
  }

  std::optional<std::string> NameInProgram(const std::smatch& word, const Node& call,
                                           const std::string& prefix) {
    if (word[2] == "result") return NameOf(call, prefix + "result");
    if (word[2] == "function") return SubjectOf(*call.Child("func"));
    for (const Node* keyword : call.In("keywords")) {
      if (word[4].matched && word[4] == keyword->name)
        return NameOf(*keyword->children[0], prefix + "argument_" + keyword->name);
    }
    const std::vector<const Node*> arguments = call.In("args");
    for (int index = 0; word[3].matched && index < std::ssize(arguments); ++index) {
      const int wanted = std::stoi(word[3]);
      const std::string name = fmt::format("{}argument{}", prefix, index);
      if (arguments[index]->kind == "Starred")
        return fmt::format("{}[{}]", NameOf(*arguments[index]->children[0], name), wanted - index);
      if (index == wanted) return NameOf(*arguments[index], name);
    }
    return std::nullopt;
  }

  // The probe in the program's own names. A watch has a prefix for those that it adds.
  std::optional<std::string> Spelled(const std::string& expression, const Node* statement,
                                     const std::string& prefix) {
    static const std::regex words(
        R"((^|[^\w.'"])(result\b|function\b|args\[(\d+)\]|kwargs\['(\w+)'\]))");
    const std::optional<std::string> plain = PlainProbe(expression);
    if (!plain) return std::nullopt;
    const bool is_backward = prefix.empty() && evidence_.site.IsBackward();
    const Node* const call = statement == nullptr ? nullptr : CallIn(*statement, is_backward);
    std::string spelled;
    std::string rest = *plain;
    for (std::smatch word; std::regex_search(rest, word, words); rest = word.suffix()) {
      const auto name = call == nullptr ? std::nullopt : NameInProgram(word, *call, prefix);
      if (!name) return std::nullopt;
      spelled += word.prefix().str() + word[1].str() + *name;
    }
    return spelled + rest;
  }

  bool Watch(const Node* probed) {
    const oracles::Probe& probe = evidence_.probe;
    const Node* statement =
        probe.watch_event < 0 ? probed : StatementOfEvent(probe.watch_event, probed);
    if (statement == nullptr) return false;
    const std::optional<std::string> watched = Spelled(probe.watch, statement, "earlier_");
    const std::string line = "watched = " + watched.value_or("");
    if (probe.watch_event >= 0) After(*statement, line);
    if (probe.watch_event < 0)
      insertions_.emplace_hint(insertions_.lower_bound(statement->begin), statement->begin,
                               line + "\n" + program_.IndentOf(*statement));
    return watched.has_value();
  }

  void After(const Node& statement, const std::string& lines) {
    std::string text = "\n" + Indented(lines, program_.IndentOf(statement));
    text.pop_back();
    const std::string& source = program_.source();
    insertions_.emplace(std::min(source.find('\n', statement.end), source.size()), text);
  }

  // Ends `reproduce()` with this value, at the right visit of the statement.
  std::string Leaving(const Node& statement, const std::string& value, int visit) {
    unwinds_ = statement.Scope().owner != nullptr;
    counts_ = visit > 1 && (unwinds_ || IsInside(statement, {"For", "While"}));
    const std::string leave = unwinds_ ? "raise Reached(" + value + ")" : "return " + value;
    return counts_ ? fmt::format("if next(visits) == {}:\n    {}", visit, leave) : leave;
  }

  void Guard(const Node& statement, const std::string& rest_of_try) {
    insertions_.emplace_hint(insertions_.lower_bound(statement.begin), statement.begin,
                             "try:\n    " + program_.IndentOf(statement));
    After(statement, rest_of_try);
  }

  void CatchError(const Node& statement, int visit) {
    Guard(statement,
          "    outcome = 'no error'\nexcept Exception as error:\n"
          "    outcome = type(error).__name__\n" +
              Leaving(statement, "outcome", visit));
  }

  // The variables that its functions and classes see as globals have to stay so.
  [[nodiscard]] std::set<std::string> Globals() const {
    std::set<std::string> names;
    for (const Node& node : program_.nodes()) {
      if (node.variable < 0 || node.Scope().owner == nullptr || !program_.IsOwn(node)) continue;
      const auto is_outermost = [](const Node* binding) {
        return binding->Scope().owner == nullptr;
      };
      if (std::ranges::any_of(program_.VariableOf(node).bindings, is_outermost))
        names.insert(node.name);
    }
    return names;
  }

  [[nodiscard]] std::string Edited(std::size_t begin, std::size_t end) const {
    std::string text;
    for (auto each = insertions_.lower_bound(begin); each != insertions_.upper_bound(end); ++each) {
      text += program_.source().substr(begin, each->first - begin) + each->second;
      begin = each->first;
    }
    return text + program_.source().substr(begin, end - begin);
  }

  [[nodiscard]] std::string Assembled(const Node* probed, const std::string& seeding,
                                      const std::string& ending) const {
    std::string imports = counts_ ? "import itertools\n" : "";
    std::string body = seeding + (counts_ ? "visits = itertools.count(1)\n" : "") +
                       (keeps_ ? "kept_values = {}\n" : "");
    bool follows_definition = false;
    const std::vector<const Node*>& statements = program_.nodes().front().children;
    for (std::size_t index = 0; index < statements.size(); ++index) {
      const Node& statement = *statements[index];
      if (statement.kind == "Expr" && statement.children[0]->kind == "Constant") continue;
      if (statement.kind.starts_with("Import")) {
        imports += std::string(statement.text) + "\n";
        continue;
      }
      const std::string& source = program_.source();
      const std::size_t next =
          index + 1 < statements.size() ? statements[index + 1]->begin : source.size();
      const bool is_spaced = follows_definition || (statement.IsScope() && !body.empty());
      body += (is_spaced ? "\n" : "") +
              Edited(statement.begin, std::min(source.find('\n', statement.end), next)) + "\n";
      follows_definition = statement.IsScope();
      if (probed != nullptr && statement.Holds(*probed) && probed->Scope().owner == nullptr) break;
    }
    body += ending;
    if (unwinds_) {
      body = "try:\n" + Indented(body, "    ") +
             "except Reached as reached:\n    return reached.args[0]\n";
    }
    if (const std::set<std::string> names = Globals(); !names.empty())
      body = fmt::format("global {}\n", fmt::join(names, ", ")) + body;
    return imports + (unwinds_ ? "\n\nclass Reached(BaseException):\n    pass\n" : "") +
           "\n\ndef reproduce():\n" + Indented(body, "    ");
  }

  const reduce::Syntax& program_;
  const oracles::Evidence& evidence_;
  const Trial& trial_;
  std::multimap<std::size_t, std::string> insertions_;  // by their place in the source
  std::map<const Node*, std::string> names_;            // that those give to expressions
  bool unwinds_ = false;                                // the probe lies in a function
  bool counts_ = false;                                 // its visits
  bool keeps_ = false;                                  // some names are keys of a dict
};

}  // namespace

std::optional<std::string> PlainProbe(std::string probe) {
  static const std::regex global(R"((unwrap\(function\)|\bfunction)\.__globals__\['(\w+)'\])");
  static const std::regex sharing(R"(^sharing\((.*), (.*)\)$)");
  static const std::regex helpers(
      R"(\b(exists|leaves_behind|sorted_members|torch_state|\w+_modes|unwrap)\(|^(breaks|recompiles|operations|len\(breaks))");
  static const std::map<std::string, std::string> getters = {
      {"anomaly detection", "is_anomaly_enabled()"},
      {"autocast", "is_autocast_enabled('cpu')"},
      {"default device", "get_default_device()"},
      {"default dtype", "get_default_dtype()"},
      {"deterministic algorithms", "are_deterministic_algorithms_enabled()"},
      {"grad mode", "is_grad_enabled()"},
      {"inference mode", "is_inference_mode_enabled()"}};
  for (const auto& [state, getter] : getters) {
    if (probe == "torch_state()['" + state + "']") return "torch." + getter;
  }
  probe = std::regex_replace(probe, global, "$2");
  probe = std::regex_replace(probe, sharing,
                             "$1.untyped_storage().data_ptr() == $2.untyped_storage().data_ptr()");
  if (probe.starts_with("members("))
    probe = fmt::format("getattr({0}, '__dict__', None) or {0}", probe.substr(8, probe.size() - 9));
  if (std::regex_search(probe, helpers)) return std::nullopt;
  return probe;
}

std::optional<std::string> ProbedProgram(const reduce::Syntax& program,
                                         const oracles::Evidence& evidence, const Trial& trial,
                                         const std::string& seeding, int visit) {
  return Prober(program, evidence, trial).Write(seeding, visit);
}

}  // namespace branchsmith::triage
