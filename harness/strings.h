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

}  // namespace branchsmith
