// An inference program whose weights are parameters, which Inductor may fold as constants.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool SetUpFreezing(Builder& b) {
  if (!IsFloating(std::ranges::max(b.palette().dtypes)) ||
      !SetOption(b, "_inductor", "freezing", "True"))
    return false;
  b.palette().homes = {Home::kAttribute};
  b.program().has_backward = false;
  b.program().settings.erase("backward");
  b.program().contexts.emplace_back("torch.no_grad()");
  b.Favour({"conv_rewrite", "product_rewrite"});
  return true;
}

const Registration kFreezingConstruct({.weight = 7, .set_up = SetUpFreezing});

}  // namespace
}  // namespace branchsmith::generators
