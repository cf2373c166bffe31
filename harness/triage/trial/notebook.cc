#include "harness/triage/trial/notebook.h"

#include "generators/strings.h"
#include "harness/files.h"

namespace branchsmith::triage {

std::string CellOf(const oracles::Site& site, std::string_view script) {
  if (!IsNotebook(site.file)) return "";
  std::string_view cell;
  int number = 0;
  for (const std::string_view line : generators::Split(script, '\n')) {
    if (++number > site.line) break;
    const bool is_heading =
        line.starts_with("# cell ") && line.find_first_not_of("0123456789", 7) == line.npos;
    if (is_heading) cell = line.substr(2);
  }
  return std::string(cell);
}

}  // namespace branchsmith::triage
