// What std::string lacks.
#pragma once

#include <string>
#include <string_view>

namespace branchsmith {

inline std::string ReplaceAll(std::string text, std::string_view part, std::string_view by) {
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos; at += by.size())
    text.replace(at, part.size(), by);
  return text;
}

// Replaces each character that is in `special` by `escape(character)`.
template <class Escape>
std::string Escaped(std::string_view text, std::string_view special, Escape escape) {
  std::string escaped;
  for (const char c : text)
    escaped += special.find(c) == special.npos ? std::string(1, c) : escape(c);
  return escaped;
}

}  // namespace branchsmith
