// A result whose size depends on the values.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteDataDependentShape(Builder& b) {
  return Snippet(b).WriteOneOf({
      R"py(@r = `$x[$x > 0];$x.masked_select($y > 0);$x.nonzero();torch.where($x > 0)[0];
            $x.unique();($x > 0).flatten().long().bincount()`)py",
      "@x = $x + $y[$y > 0].sum()",
      "@x = $x * ($y > 0).nonzero().shape[0]",
      "@r = $x.flatten().repeat_interleave(($y > 0).flatten().long())",
  });
}

const Registration kDataDependentShapeConstruct({.weight = 5,
                                                 .traits = kBreaks,
                                                 .statement = WriteDataDependentShape});

}  // namespace
}  // namespace branchsmith::generators
