// Matrix products with what compilers fuse into them, and near misses.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteProductPattern(Builder& b) {
  Snippet s(b);
  const Type type = b[s["x"]].type;
  if (type.shape.size() < 2 || type.shape.back() <= 0) return false;
  const int width = type.shape.back();
  s.With("w", *NewTensor(b, Type::Tensor(type.dtype, {width, width})));
  s.With("bias", *NewTensor(b, Type::Tensor(type.dtype, {width})));
  return s.WriteOneOf({
      R"py(@x = `$x @ $w + $bias;$bias + $x @ $w;$x @ $w - $bias;$x @ $w + $y;$x @ $w + 1;
            ($x @ $w) * $bias`)py",
      "@x = $x @ $w `+;-` $y @ $w`;.mT`",
      "@x = F.linear($x, $w, $bias).`relu();sigmoid();clamp(0, 6);add($x)`",
      "@x = F.linear(F.`relu;gelu`(F.linear($x, $w)), $w.mT, $bias)",
      "@x = ($x @ $y.mT `/ 2;* 0.5;/ -2;+ 1`).softmax(`-1;-1;-2`) @ $z",
      "@r = torch.cat([$x @ $w, $y @ $w], `0;-1`)",
  });
}

const Registration kProductPatternConstruct({.weight = 8,
                                             .traits = kIsPure,
                                             .statement = WriteProductPattern});

}  // namespace
}  // namespace branchsmith::generators
