#include "harness/triage/cause/python_files.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "harness/records.h"
#include "harness/strings.h"

namespace branchsmith::triage {

// A JSON string is one.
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

std::string Runtime(const fs::path& file) {
  std::string text = ReadFile(PackageFolder() / file);
  text.erase(0, text.find("\"\"\"\n") + 4);
  // They are the last block of imports.
  const std::size_t own = text.find("\nfrom branchsmith");
  return own == std::string::npos ? text : text.erase(own, text.find("\n\n", own) + 1 - own);
}

std::string BundledSources(const std::string& backend, pool::Worker& worker) {
  std::string text = "\n\nCARRIED = {}\n";
  for (const std::string& name : worker.Run({.role = "sources", .backend = backend}).files) {
    text += fmt::format("BUNDLED[{}] = {}\n", PythonLiteral(name),
                        BlockLiteral(ReplaceAll(ReadFile(PackageFolder() / "backends" / name),
                                                "from branchsmith.backends ", "from . ")));
  }
  return text;
}

}  // namespace branchsmith::triage
