// Reduces a script by its syntax: its program, calls, data and settings.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "harness/reduce/search.h"
#include "harness/reduce/syntax.h"

namespace branchsmith::reduce {

// Null for text that is not Python.
using Parser = std::function<std::unique_ptr<Syntax>(const std::string&)>;

// `judge` is asked once about each simpler script: one with fewer features and operators, or as
// many and fewer lines, or as many of those and fewer nodes. False if it ran out of time.
bool ReduceScript(std::unique_ptr<Syntax> start, const Parser& parse,
                  const std::function<Answer(const std::string&)>& judge);

// Without the blank ones.
int CountLines(std::string_view source);

}  // namespace branchsmith::reduce
