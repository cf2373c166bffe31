#include "generators/ir/code.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "generators/strings.h"

namespace branchsmith::generators {
namespace {

// A number, a word in capitals, or an identifier that starts otherwise.
std::string_view NameAtStartOf(std::string_view text) {
  if (text.empty()) return text;
  const auto first = static_cast<unsigned char>(text.front());
  const auto end = std::ranges::find_if_not(text, [&](unsigned char c) {
    if (std::isdigit(first) != 0) return std::isdigit(c) != 0;
    if (std::isupper(first) != 0) return std::isupper(c) != 0;
    return std::isalnum(c) != 0 || c == '_';
  });
  return {text.begin(), end};
}

}  // namespace

Code Read(Id variable) { return "$" + std::to_string(variable); }
Code Bind(Id variable) { return "@" + std::to_string(variable); }

std::optional<Id> Hole::Variable() const {
  Id id = 0;
  if (std::from_chars(name.begin(), name.end(), id).ec != std::errc()) return std::nullopt;
  return id;
}

Code Hole::Text() const { return (binds ? "@" : "$") + Code(name); }

Code Substitute(std::string_view code, const std::function<Code(const Hole&)>& replace) {
  Code result;
  for (std::size_t at = code.find_first_of("$@"); at != std::string_view::npos;
       at = code.find_first_of("$@")) {
    const Hole hole{code[at] == '@', NameAtStartOf(code.substr(at + 1))};
    result += code.substr(0, at);
    result += hole.name.empty() ? hole.Text() : replace(hole);
    code.remove_prefix(at + 1 + hole.name.size());
  }
  return result.append(code);
}

std::vector<Mention> Mentions(std::string_view code) {
  std::vector<Mention> mentions;
  Substitute(code, [&](const Hole& hole) {
    if (const std::optional<Id> id = hole.Variable()) mentions.push_back({*id, hole.binds});
    return Code();
  });
  return mentions;
}

std::optional<BlockKind> BlockKindOf(std::string_view line) {
  static constexpr auto kNames =
      std::to_array<std::string_view>({"BRANCH", "LOOP", "OPEN", "FUNCTION", "CLOSURE", "PURE"});
  const std::size_t start = line.find_first_not_of(' ');
  if (start == std::string_view::npos || line[start] != '$') return std::nullopt;
  const auto found = std::ranges::find(kNames, NameAtStartOf(line.substr(start + 1)));
  if (found == kNames.end()) return std::nullopt;
  return static_cast<BlockKind>(found - kNames.begin());
}

bool DefinesForLater(std::string_view statement, std::string_view line) {
  if (statement.starts_with("with ") && Has(statement, "$OPEN")) return true;
  return line.starts_with("def ") || line.starts_with("class ") ||
         !(line.starts_with(' ') || line.ends_with(':'));
}

}  // namespace branchsmith::generators
