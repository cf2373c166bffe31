#include "harness/toml.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <sstream>

#include "harness/error.h"

namespace branchsmith {
namespace {

// JSON's strings, numbers and indented arrays are valid TOML, and wrap the same way every time.
// Only DEL needs an escape that JSON does without.
void WriteTable(const std::string& header, const Json& table, std::string& out) {
  std::string values;
  for (const auto& [key, value] : table.items()) {
    if (!value.is_object()) values += key + " = " + Dump(value, 2) + "\n";
  }
  if (!values.empty()) out += header.empty() ? values : "\n[" + header + "]\n" + values;
  for (const auto& [key, value] : table.items()) {
    if (value.is_object()) WriteTable(header.empty() ? key : header + "." + Dump(key), value, out);
  }
}

}  // namespace

Json ReadToml(const fs::path& path) {
  try {
    std::ostringstream json;
    json << toml::json_formatter(toml::parse(ReadFile(path)));
    return Json::parse(json.str());
  } catch (const toml::parse_error& error) {
    throw Error(
        fmt::format("{}:{}: {}", Displayed(path), error.source().begin.line, error.description()));
  }
}

std::string TomlOf(const Json& tables) {
  std::string out;
  WriteTable("", tables, out);
  for (std::size_t at = 0; (at = out.find('\x7f', at)) != std::string::npos;) {
    out.replace(at, 1, "\\u007F");
  }
  return out;
}

}  // namespace branchsmith
