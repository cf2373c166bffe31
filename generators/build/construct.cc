#include "generators/build/construct.h"

#include <algorithm>

namespace branchsmith::generators {
namespace {

std::vector<Construct>& Registered() {
  static std::vector<Construct> all;
  return all;
}

}  // namespace

Registration::Registration(const Construct& construct) {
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
