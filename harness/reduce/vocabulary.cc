#include "harness/reduce/vocabulary.h"

#include <algorithm>
#include <array>
#include <map>

#include "generators/build/printer.h"
#include "generators/operators/operators.h"
#include "generators/operators/supported_operators.h"

namespace branchsmith::reduce {
namespace {

using Spellings = std::map<std::string_view, std::string_view>;
using Names = std::set<std::string_view>;

std::string_view Find(const Spellings& spellings, std::string_view key) {
  const auto found = spellings.find(key);
  return found == spellings.end() ? "" : found->second;
}

// Words that nearly every script has, and that therefore tell no bug from another.
bool SaysNothing(std::string_view word) {
  static const Names words = {"__init__",  "__name__",    "_dynamo",     "arange",
                              "backend",   "compile",     "compiler",    "default_generator",
                              "dtype",     "float32",     "functional",  "Generator",
                              "generator", "graph_break", "manual_seed", "nn",
                              "ones",      "overrides",   "print",       "tensor",
                              "tolist",    "utils",       "zeros"};
  return word.empty() || words.contains(word);
}

bool IsScaffolding(std::string_view word) {
  static const Names words = {"append",        "assignment operator",
                              "class",         "closure",
                              "comprehension", "dict",
                              "Exception",     "for",
                              "forward",       "get",
                              "global",        "in",
                              "isinstance",    "items",
                              "keys",          "lambda",
                              "len",           "list",
                              "Module",        "nonlocal",
                              "Parameter",     "range",
                              "setattr",       "setitem",
                              "shape",         "size",
                              "starred",       "super",
                              "Tensor",        "tuple",
                              "values",        "while",
                              "with",          "int",
                              "float",         "dim",
                              "is_tensor",     "subclass",
                              "requires_grad", "requires_grad_",
                              "backward",      "autograd",
                              "classmethod",   "type",
                              "config",        "patch",
                              "getattr",       "next"};
  // Any one of these does as well as another, to change a container or to draw a number.
  static const Names interchangeable = {"appendleft", "choice",     "clear",     "extend",
                                        "extendleft", "gauss",      "insert",    "pop",
                                        "randint",    "random",     "randrange", "remove",
                                        "reverse",    "setdefault", "uniform",   "update"};
  return words.contains(word) || interchangeable.contains(word) || word.ends_with("Error") ||
         generators::DtypeNamed(word).has_value();
}

std::string_view WordForSyntax(const Syntax& syntax, const Node& node) {
  static const Spellings kinds = {{"Assert", "assert"},
                                  {"AugAssign", "assignment operator"},
                                  {"ClassDef", "class"},
                                  {"comprehension", "comprehension"},
                                  {"Delete", "del"},
                                  {"Dict", "dict"},
                                  {"DictComp", "dict"},
                                  {"ExceptHandler", "except"},
                                  {"For", "for"},
                                  {"Global", "global"},
                                  {"JoinedStr", "f-string"},
                                  {"Lambda", "lambda"},
                                  {"Match", "match"},
                                  {"Nonlocal", "nonlocal"},
                                  {"Raise", "raise"},
                                  {"Set", "set"},
                                  {"SetComp", "set"},
                                  {"Starred", "starred"},
                                  {"While", "while"},
                                  {"With", "with"},
                                  {"Yield", "yield"},
                                  {"YieldFrom", "yield"}};
  static const Spellings comparisons = {
      {"Is", "is"}, {"IsNot", "is"}, {"In", "in"}, {"NotIn", "in"}};
  if (node.kind == "Compare") return Find(comparisons, node.name);
  if (node.kind == "alias" && node.text.starts_with("numpy")) return "numpy";
  if (node.kind == "Call" && node.Child("func")->text.ends_with("deque") &&
      node.In("args").size() == 2)
    return "maxlen";
  if (node.field == "finalbody") return "finally";
  if (node.field == "bases" && syntax.IsOwn(node)) return "subclass";
  if (node.kind == "FunctionDef" && node.Scope().kind == "FunctionDef") return "closure";
  if (node.kind == "Attribute" && node.is_target) return "setattr";
  if (node.kind == "Subscript" && node.is_target) return "setitem";
  // A tensor's data is no list of the program's.
  const bool is_data =
      node.owner != nullptr && (node.owner->kind == "List" || node.field == "args");
  return node.kind == "List" && !is_data ? "list" : Find(kinds, node.kind);
}

std::string_view OperatorForSyntax(const Node& node) {
  static const Spellings symbols = {{"Add", "add"},
                                    {"Sub", "sub"},
                                    {"Mult", "mul"},
                                    {"Div", "div"},
                                    {"Pow", "pow"},
                                    {"FloorDiv", "floor_divide"},
                                    {"Mod", "remainder"},
                                    {"MatMult", "matmul"},
                                    {"BitAnd", "bitwise_and"},
                                    {"BitOr", "bitwise_or"},
                                    {"BitXor", "bitwise_xor"},
                                    {"Invert", "bitwise_not"},
                                    {"LShift", "bitwise_left_shift"},
                                    {"RShift", "bitwise_right_shift"},
                                    {"Gt", "gt"},
                                    {"GtE", "ge"},
                                    {"Lt", "lt"},
                                    {"LtE", "le"},
                                    {"Eq", "eq"},
                                    {"NotEq", "ne"},
                                    {"USub", "neg"}};
  if (node.kind == "Subscript" && !node.is_target) return "getitem";
  const bool is_number = node.kind == "UnaryOp" && node.children[0]->kind == "Constant";
  const bool has_symbol =
      node.kind.ends_with("Op") || node.kind == "Compare" || node.kind == "AugAssign";
  return has_symbol && !is_number ? Find(symbols, node.name) : "";
}

// The attributes and keywords that the script has made up.
Names OwnNames(const Syntax& syntax) {
  Names names;
  for (const Node& node : syntax.nodes()) {
    const bool is_member = node.binds && node.Scope().kind == "ClassDef";
    if (is_member || node.kind == "arg" || (node.kind == "Attribute" && node.is_target)) {
      if (!node.name.starts_with("__")) names.insert(node.name);
    }
    // As in namedtuple("Pair", "left right").
    if (node.kind == "Constant" && node.name == "str") {
      for (const std::string_view word : generators::Identifiers(node.text)) names.insert(word);
    }
  }
  return names;
}

// A keyword that names an item, as in `dict(size=2)`.
bool IsKey(const Node& node) {
  if (node.kind != "keyword" || node.owner->kind != "Call") return false;
  const std::string_view callee = node.owner->Child("func")->text;
  return std::ranges::any_of(std::array{"dict", "Dict", "Counter", "Namespace", ".update"},
                             [&](const char* end) { return callee.ends_with(end); });
}

// What it takes from Python or a library, or a special method that it defines.
std::string_view BorrowedName(const Syntax& syntax, const Node& node, const Names& own) {
  if (node.kind == "FunctionDef")
    return node.name.starts_with("__") ? node.name : std::string_view();
  if (node.kind == "Name") {
    const bool is_module = node.variable >= 0 && node.owner->kind == "Attribute";
    return syntax.IsOwn(node) || is_module ? std::string_view() : node.name;
  }
  const bool has_name = node.kind == "Attribute" || (node.kind == "keyword" && !IsKey(node));
  const Node* const of = node.kind == "Attribute" ? node.Child("value") : nullptr;
  const bool is_of_module = of != nullptr && of->variable >= 0 && !syntax.IsOwn(*of);
  return has_name && (is_of_module || !own.contains(node.name)) ? node.name : std::string_view();
}

// As `out` in `torch.gather(x, 0, index, out=y)`.
bool IsKeywordOfOperator(const Syntax& syntax, const Node& node, const Names& own) {
  if (node.kind != "keyword" || node.owner->kind != "Call") return false;
  const Node& callee = *node.owner->Child("func");
  return callee.kind == "Attribute" &&
         generators::OperatorNames().contains(OperatorNamed(BorrowedName(syntax, callee, own)));
}

// As `verbose` in `torch._dynamo.config.verbose = True`.
bool IsInsideModule(const Syntax& syntax, const Node& node) {
  const Node* root = &node;
  while (root->kind == "Attribute") root = root->Child("value");
  return root != &node && root->variable >= 0 && !syntax.IsOwn(*root);
}

// The lines that switch TF32 off only tighten the tolerance, so they are no part of a cause.
bool SwitchesTf32Off(const Node& node) {
  const Node* statement = &node;
  while (statement->owner != nullptr && statement->owner->owner != nullptr)
    statement = statement->owner;
  return std::ranges::count(generators::kTf32Off, statement->text) > 0;
}

std::string_view TraitOf(const Node& node) {
  const bool is_keyword = node.kind == "keyword";
  // Entries in users' known lists may name these keys.
  if (IsKey(node)) return node.name;
  if (node.name.starts_with("requires_grad") || node.name == "Parameter" || node.name == "backward")
    return "gradient";
  const bool is_writing_method =
      node.kind == "Attribute" && node.name.ends_with('_') && !node.name.starts_with('_');
  if (is_writing_method || node.kind == "AugAssign" ||
      (node.kind == "Subscript" && node.is_target) ||
      (is_keyword && (node.name == "out" || node.name == "inplace")))
    return "in place";
  if (node.kind == "UnaryOp" && node.text == "-0.0") return "negative zero";
  if (node.kind == "ClassDef" && node.Scope().kind == "FunctionDef") return "local class";
  if (node.kind == "Constant" && node.text == "0") {
    const Node* const call = node.owner->kind == "Call" ? node.owner : node.owner->owner;
    const std::string_view callee =
        call != nullptr && call->kind == "Call" ? call->Child("func")->text : "";
    if (callee == "torch.zeros" || callee == "torch.ones") return "no elements";
  }
  const bool is_dict = node.kind == "Dict" || node.name == "dict";
  if (node.Scope().owner != nullptr) return "";
  return is_dict                                        ? "dict outside"
         : node.kind == "List" && node.field == "value" ? "list outside"
                                                        : "";
}

}  // namespace

Words Vocabulary::All() const {
  Words all = features;
  all.insert(operators.begin(), operators.end());
  all.insert(scaffolding.begin(), scaffolding.end());
  for (const std::string& word : outside) all.insert(word + " outside");
  return all;
}

std::string OperatorNamed(std::string_view spelling) {
  static const Spellings aliases = {{"truediv", "div"},
                                    {"floordiv", "floor_divide"},
                                    {"mod", "remainder"},
                                    {"and", "bitwise_and"},
                                    {"or", "bitwise_or"},
                                    {"xor", "bitwise_xor"},
                                    {"invert", "bitwise_not"},
                                    {"lshift", "bitwise_left_shift"},
                                    {"rshift", "bitwise_right_shift"}};
  while (spelling.starts_with('_')) spelling.remove_prefix(1);
  while (spelling.ends_with('_')) spelling.remove_suffix(1);
  const bool may_have_prefix = spelling.starts_with('i') || spelling.starts_with('r');
  for (const std::string_view name : {spelling, spelling.substr(may_have_prefix ? 1 : 0)}) {
    if (generators::OperatorNames().contains(name)) return std::string(name);
    if (aliases.contains(name)) return std::string(aliases.at(name));
  }
  return std::string(spelling);
}

Vocabulary VocabularyOf(const Syntax& syntax) {
  Vocabulary vocabulary;
  const Names own = OwnNames(syntax);
  const auto add = [&](std::string_view word) {
    static const Spellings synonyms = {{"delattr", "del"}, {"suppress", "except"}};
    if (synonyms.contains(word)) word = synonyms.at(word);
    if (SaysNothing(word)) return;
    (IsScaffolding(word) ? vocabulary.scaffolding : vocabulary.features).emplace(word);
  };
  for (const Node& node : syntax.nodes()) {
    if (SwitchesTf32Off(node)) continue;
    add(WordForSyntax(syntax, node));
    if (const std::string_view trait = TraitOf(node); !trait.empty())
      vocabulary.traits.emplace(trait);
    // These are still a library's when the script sets them, or has a parameter of that name.
    if (own.contains(node.name) &&
        (IsKeywordOfOperator(syntax, node, own) || IsInsideModule(syntax, node)))
      vocabulary.traits.emplace(node.name);
    if (const std::string_view name = OperatorForSyntax(node); !name.empty())
      vocabulary.operators.emplace(name);
    const std::string_view name = BorrowedName(syntax, node, own);
    // `max(a, b)` is Python's, and `a.max()` torch's.
    const bool is_operator = node.kind == "Attribute" && !SaysNothing(name) &&
                             generators::OperatorNames().contains(OperatorNamed(name));
    if (is_operator) {
      vocabulary.operators.insert(OperatorNamed(name));
    } else {
      add(name);
    }
    if (node.Scope().owner != nullptr) continue;
    if (node.kind == "With") vocabulary.has_outer_context = true;
    if (vocabulary.features.contains(std::string(name))) vocabulary.outside.emplace(name);
  }
  return vocabulary;
}

Vocabulary VocabularyOf(const std::string& source, pool::Worker& worker) {
  const std::unique_ptr<Syntax> syntax = Parse(source, worker);
  return syntax ? VocabularyOf(*syntax) : Vocabulary();
}

}  // namespace branchsmith::reduce
