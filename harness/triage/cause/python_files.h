// Pieces of the Python files that branchsmith writes and that must run without it.
#pragma once

#include <string>
#include <vector>

#include "harness/files.h"
#include "harness/protocol/pipeline.h"
#include "harness/reduce/syntax.h"

namespace branchsmith::triage {

std::string PythonLiteral(const std::string& text);
std::string ListLiteral(const std::vector<std::string>& texts);
// Keeps the lines as they are, so that the text can be read and edited in place.
std::string BlockLiteral(const std::string& text);
// One line, whatever the text holds.
std::string Comment(std::string text);
std::string Indented(const std::string& lines, const std::string& margin);
// What a copy of the script needs in order to find the modules and files beside `home`.
std::string LinesForHome(const reduce::Syntax& script, const fs::path& home);

// A file of the package, without its docstring and its imports of the others.
std::string Runtime(const fs::path& file);
// Fills in the tables of worker/standalone/bundled.py, if part of the pipeline is ours.
std::string BundledSources(const protocol::Pipeline& tested);

}  // namespace branchsmith::triage
