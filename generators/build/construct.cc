#include "generators/build/construct.h"

#include <algorithm>

#include "generators/strings.h"

namespace branchsmith::generators {
namespace {

std::vector<Construct>& Registered() {
  static std::vector<Construct> all;
  return all;
}

}  // namespace

Registration::Registration(Construct construct, std::source_location file) {
  const std::vector<std::string_view> path = Split(file.file_name(), '/');
  construct.name = Split(path.back(), '.').front();
  construct.family = path.at(path.size() - 2);
  std::vector<Construct>& all = Registered();
  all.insert(std::ranges::upper_bound(all, construct.name, {}, &Construct::name), construct);
}

const std::vector<Construct>& Constructs() { return Registered(); }

const Construct* ConstructNamed(std::string_view name) {
  const auto found = std::ranges::find(Constructs(), name, &Construct::name);
  return found == Constructs().end() ? nullptr : &*found;
}

bool HasTrait(std::string_view name, Trait trait) {
  const Construct* const construct = ConstructNamed(name);
  return construct != nullptr && construct->Is(trait);
}

}  // namespace branchsmith::generators
