// Builds HTML and SVG as a tree, in which a program's text can only ever be text.
#pragma once

#include <initializer_list>
#include <pugixml.hpp>
#include <string>
#include <utility>

#include "harness/report/text.h"

namespace branchsmith::report {

using Element = pugi::xml_node;

inline Element Add(Element parent, const char* tag,
                   std::initializer_list<std::pair<const char*, std::string>> attributes = {},
                   const std::string& text = "") {
  Element element = parent.append_child(tag);
  for (const auto& [name, value] : attributes)
    element.append_attribute(name) = PrintableLines(value).c_str();
  if (!text.empty()) element.text() = PrintableLines(text).c_str();
  return element;
}

}  // namespace branchsmith::report
