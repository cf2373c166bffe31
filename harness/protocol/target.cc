#include "harness/protocol/target.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "harness/error.h"
#include "harness/files.h"
#include "harness/protocol/contracts.h"
#include "harness/toml.h"

namespace branchsmith::protocol {
namespace {

std::vector<Target> ReadTargets() {
  Json described;
  const fs::directory_iterator folder(PackageFolder() / "backends" / "targets");
  for (const fs::path& file : std::set<fs::path>(begin(folder), end(folder))) {
    const Json tables = file.extension() == ".py" ? TomlInComment(file, "target") : Json::object();
    for (const auto& [name, table] : tables.items()) {
      DeclareContract(name, ContractSource::kTarget, table.value("contract", Json::object()),
                      Displayed(file));
      for (const auto& [key, value] : table.items()) {
        if (key != "contract" && !ToJson(Target()).contains(key))
          throw Error(fmt::format("{}: a target has no '{}'", Displayed(file), key));
      }
      (described[name] = table)
          .update({{"name", name}, {"module", "targets." + file.stem().string()}});
    }
  }
  std::vector<Target> targets;
  for (const Json& own : described) {
    Json whole = described.value(own.value("like", ""), Json::object());
    whole.update(own);
    targets.push_back(FromJson<Target>(whole));
  }
  std::ranges::stable_sort(targets, {}, &Target::stage);
  return targets;
}

}  // namespace

const std::vector<Target>& BuiltInTargets() {
  static const std::vector<Target> targets = ReadTargets();
  return targets;
}

Target TargetNamed(const std::string& name) {
  const auto found = std::ranges::find(BuiltInTargets(), name, &Target::name);
  return found == BuiltInTargets().end() ? Target{name} : *found;
}

}  // namespace branchsmith::protocol
