// What std::string_view lacks.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace branchsmith::generators {

std::vector<std::string_view> Split(std::string_view text, char separator);
std::size_t Occurrences(std::string_view text, std::string_view part);
inline bool Has(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace branchsmith::generators
