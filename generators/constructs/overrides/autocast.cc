// Autocast regions, nested and switched off again, with a product in them.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteAutocast(Builder& b) {
  return Snippet(b).WriteOneOf({
      R"py(
with torch.autocast($x.device.type, dtype=torch.bfloat16`;, cache_enabled=False;
    , enabled=$bool`):
    $OPEN
    @r = $x.flatten() @ $y.flatten()[:, None])py",
      R"py(
with torch.autocast($x.device.type, dtype=torch.`bfloat16;float16`):
    with torch.autocast($x.device.type, enabled=False):
        $OPEN
    @r = F.linear($x.flatten(), $y.reshape(1, -1)))py",
  });
}

const Registration kAutocastConstruct({.weight = 5, .statement = WriteAutocast});

}  // namespace
}  // namespace branchsmith::generators
