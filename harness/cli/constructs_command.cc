#include <fmt/format.h>
#include <fmt/ranges.h>

#include "generators/operators/operators.h"
#include "harness/cli/options.h"
#include "harness/records.h"
#include "harness/report/console.h"

namespace branchsmith::cli {

int RunConstructs(const Options& options) {
  Json lists = Json::object();
  for (const std::string_view family : generators::kFamilies) {
    for (const generators::Construct& construct : generators::Constructs()) {
      if (construct.family == family) lists[std::string(family)].push_back(construct.name);
    }
  }
  if (options.json) {
    report::PrintJson({{"format", 1},
                       {"families", lists},
                       {"operators", generators::OperatorNames()},
                       {"dtypes", generators::kDtypeNames}});
    return 0;
  }
  lists["--operators"] = generators::OperatorNames();
  lists["--dtypes"] = generators::kDtypeNames;
  for (const auto& [title, names] : lists.items()) {
    report::PrintOut(
        fmt::format("{}:\n  {}\n", title, fmt::join(names.get<std::vector<std::string>>(), " ")));
  }
  return 0;
}

}  // namespace branchsmith::cli
