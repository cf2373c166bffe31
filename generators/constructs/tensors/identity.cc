// Identities such as `x * 0 == 0`, on values such as NaN for which they do not hold.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteIdentity(Builder& b) {
  Snippet s(b);
  const Type type = b[s["x"]].type;
  s.With("odd", NewTensor(b, type, Flavour::kSpecial).value_or(s["x"]));
  return s.WriteOneOf({
      "@h = `$odd * 0;0 * $odd;$odd * 0.0;$odd - $odd;$odd / $odd;0 / $odd;$odd ** 0`",
      R"py(@h = `$odd * 1;$odd + 0;0 - $odd;$odd - 0;$odd / 1;$odd ** 1;$odd * -1;1 / (1 / $odd)`)py",
      R"py(@r = `$odd == $odd;$odd != $odd;~($odd < $x);torch.where($odd > $x, $odd, $x);
            $odd.maximum($x);$odd.relu();$odd.clamp(-1, 1);$odd.max();$odd.sign()`)py",
  });
}

const Registration kIdentityConstruct({.weight = 10,
                                       .traits = kFitsDense | kIsPure,
                                       .statement = WriteIdentity});

}  // namespace
}  // namespace branchsmith::generators
