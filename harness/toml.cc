#include "harness/toml.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "harness/error.h"
#include "harness/limits.h"
#include "harness/strings.h"

namespace branchsmith {
namespace {

toml::table TableOf(const Json& object) {
  toml::table table;
  for (const auto& [key, value] : object.items()) {
    if (value.is_object()) {
      table.insert(key, TableOf(value));
    } else if (value.is_array()) {
      toml::array texts;
      for (const Json& text : value) texts.push_back(text.get<std::string>());
      table.insert(key, std::move(texts));
    } else if (value.is_boolean()) {
      table.insert(key, value.get<bool>());
    } else if (value.is_string()) {
      table.insert(key, value.get<std::string>());
    } else {
      table.insert(key, value.get<std::int64_t>());
    }
  }
  return table;
}

// Where the string or comment ends that starts at `at`; `at` itself if none does.
std::size_t EndOfText(std::string_view text, std::size_t at) {
  const char opening = text[at];
  if (opening == '#') return std::min(text.find('\n', at), text.size()) - 1;
  if (opening != '"' && opening != '\'') return at;
  const std::string fence(text.substr(at).starts_with(std::string(3, opening)) ? 3 : 1, opening);
  for (at += fence.size(); at < text.size() && !text.substr(at).starts_with(fence); ++at)
    at += opening == '"' && text[at] == '\\' ? 1 : 0;
  return at + fence.size() - 1;
}

// toml++ limits nested values, but takes a stack frame for each part of a dotted key.
void RefuseLongKeys(std::string_view text, const fs::path& path) {
  int parts = 1;
  for (std::size_t at = 0; at < text.size(); at = EndOfText(text, at) + 1) {
    if (text[at] == '=' || text[at] == ',' || text[at] == '\n') parts = 1;
    if (text[at] == '.' && ++parts > kDeepestNesting)
      throw Error(fmt::format("{} is nested more than {} deep", Displayed(path), kDeepestNesting));
  }
}

}  // namespace

Json ParseToml(const std::string& text, const fs::path& path) {
  RefuseLongKeys(text, path);
  try {
    std::ostringstream json;
    json << toml::json_formatter(toml::parse(text));
    return Json::parse(Shallow(json.view(), Displayed(path)));
  } catch (const toml::parse_error& error) {
    throw Error(
        fmt::format("{}:{}: {}", Displayed(path), error.source().begin.line, error.description()));
  }
}

Json TomlInComment(const fs::path& file, const std::string& kind) {
  const std::string text = ReadFile(file);
  const std::size_t start = text.find('\n', text.find("# /// " + kind + "\n"));
  if (start == std::string::npos) return Json::object();
  const std::string comment = text.substr(start, text.find("\n# ///", start) - start) + "\n";
  // So that an error names the line of the file.
  const std::string before(std::count(text.data(), text.data() + start, '\n'), '\n');
  return ParseToml(before + ReplaceAll(ReplaceAll(comment, "\n#\n", "\n# \n"), "\n# ", "\n"), file);
}

std::string TomlOf(const Json& tables) {
  std::ostringstream out;
  out << toml::toml_formatter(TableOf(tables), toml::format_flags::allow_unicode_strings |
                                                   toml::format_flags::indent_array_elements)
      << "\n";
  return out.str();
}

}  // namespace branchsmith
