#include "harness/triage/cause/python_files.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <sstream>

#include "harness/protocol/contracts.h"
#include "harness/records.h"
#include "harness/strings.h"

namespace branchsmith::triage {
namespace {

constexpr const char* kBackends = "from branchsmith.backends";

// Adds a module below branchsmith.backends, if there is one of that name, by the path of its file.
void AddWithImports(const std::string& module, std::map<std::string, std::string>& files) {
  const std::string name = ReplaceAll(module, ".", "/") + ".py";
  const fs::path file = PackageFolder() / "backends" / name;
  if (files.contains(name) || !fs::is_regular_file(file)) return;
  std::istringstream lines(files[name] = ReadFile(file));
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(kBackends)) continue;
    std::istringstream words(ReplaceAll(line.substr(std::strlen(kBackends)), ",", ""));
    std::string source;  // as in ".steps import own_split"
    if (words.peek() == '.') words.ignore() >> source;
    AddWithImports(source, files);
    for (std::string word; words >> word;)
      AddWithImports(source.empty() ? word : source + "." + word, files);
  }
}

}  // namespace

// A JSON string is also a valid Python literal.
std::string PythonLiteral(const std::string& text) { return Dump(text); }

std::string BlockLiteral(const std::string& text) {
  const bool fits_raw = text.find("'''") == std::string::npos && text.ends_with('\n') &&
                        text.find_first_of(std::string("\r\0", 2)) == std::string::npos;
  if (fits_raw) return "r'''" + text + "'''";
  std::string literal = "(\n";
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);)
    literal += "    " + PythonLiteral(line + "\n") + "\n";
  return literal + "    ''\n)";
}

std::string ListLiteral(const std::vector<std::string>& texts) {
  std::vector<std::string> literals(texts.size());
  std::ranges::transform(texts, literals.begin(), PythonLiteral);
  return fmt::format("[{}]", fmt::join(literals, ", "));
}

std::string Comment(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
  return "# " + ValidText(text) + "\n";
}

std::string Indented(const std::string& lines, const std::string& margin) {
  std::string text;
  std::istringstream stream(lines);
  for (std::string line; std::getline(stream, line);)
    text += (line.empty() ? "" : margin) + line + "\n";
  return text;
}

std::string LinesForHome(const reduce::Syntax& script, const fs::path& home) {
  std::string text;
  if (script.ImportsFrom(home.parent_path()))
    text += fmt::format("import sys\nsys.path.insert(0, {})\n", PythonLiteral(home.parent_path()));
  if (std::ranges::count(script.nodes(), "__file__", &reduce::Node::name) > 0)
    text += fmt::format("__file__ = {}\n", PythonLiteral(home));
  return text;
}

std::string Runtime(const fs::path& file) {
  std::string text = ReadFile(PackageFolder() / file);
  text.erase(0, text.find("\"\"\"\n") + 4);
  // The package's own imports are the last block of imports.
  const std::size_t own = text.find("\nfrom branchsmith");
  return own == std::string::npos ? text : text.erase(own, text.find("\n\n", own) + 1 - own);
}

std::string BundledSources(const protocol::Pipeline& tested) {
  const protocol::Pipeline pipeline = tested.UnderContract();
  const auto& [own_module, backend, options] = pipeline.parts.back();
  if (pipeline.parts.size() == 1 && own_module.empty() && options.empty()) return "";
  std::map<std::string, std::string> files;
  for (const auto& [module, name, argument] : pipeline.parts) AddWithImports(module, files);
  AddWithImports("pipeline", files);
  std::string text =
      fmt::format("\n\nPIPELINES[{}] = {}\n", PythonLiteral(pipeline.text), Dump(pipeline.parts));
  if (const Json clauses = protocol::ClausesForSplit(pipeline.contract);
      files.contains("activity.py") && !clauses.empty())
    text += fmt::format("CONTRACT.update({})\n", Dump(clauses));
  for (const auto& [name, source] : files)
    text += fmt::format("BUNDLED[{}] = {}\n", PythonLiteral(name),
                        BlockLiteral(ReplaceAll(source, kBackends, "from bundled_backends")));
  return text;
}

}  // namespace branchsmith::triage
