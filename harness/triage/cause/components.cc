#include "harness/triage/cause/components.h"

#include "harness/toml.h"

namespace branchsmith::triage {

const std::vector<Component>& Components() {
  static const auto components = FromJson<std::vector<Component>>(
      ReadToml(PackageFolder() / "backends" / "torch_hooks" / "components.toml").at("component"));
  return components;
}

}  // namespace branchsmith::triage
