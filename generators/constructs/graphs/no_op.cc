// Operations that change nothing, which compilers remove, beside ones that change a little.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteNoOp(Builder& b) {
  GraphSnippet s(b);
  s.With("constant", s.Expand("torch.full(`$x.shape;$x.shape;(2, *$x.shape);()`, `0;1;0;1;2`, "
                              "dtype=`$own;$own;$dtype`, device=$x.device)"));
  // A factor is moved past the maximum that softmax subtracts, if it is the same along that
  // dimension.
  if (IsFloating(s.type().dtype) && b.rng().Percent(15)) {
    Shape shape(s.type().shape.end() - b.rng().Within({0, static_cast<int>(s.type().shape.size())}),
                s.type().shape.end());
    for (int& size : shape) size = b.rng().Percent(30) ? 1 : size;
    return s.WithInput("factor", shape)
        .Write("@r = ($x `*;*;/` `$factor;$factor;$number`).`softmax;softmax;log_softmax`($d)");
  }
  s.WriteOneOf({
      "@r = $x `+;-;*;/` $constant",
      "@r = `$constant - $x;$constant.add($x, alpha=$number);$constant / $x;$constant * $x`",
      "@r = $x `+ 0;* 1;+ 0.0;* 1.0;/ 1;// 1;** 1;- 0;* True`",
      "@r = $x[$at`:;0:$n;:$n - 1;-$n:;::2;0:$n + 5;0:9223372036854775807:2;1:`]",
      ("@r = $x.slice_scatter(`$y, $d;$y, $d, 0, $n;$y[$at1:], $d, 1;$y[$at::2], $d, 0, None, "
       "2;$x[$at:$k], $d, -$k`)"),
      "@r = F.pad($x, (`0, 0;1, -1;-2, 2;0, 0, 1, -1`))",
      ("@r = $x.`tile(1);unsqueeze(0).repeat(1, *[1] * $x.dim());expand(1, "
       "*$x.shape);floor();ceil();trunc();round();abs()`"),
      "@r = $x.to($dtype).to(`$own;$dtype;$ftype`)",
      "@r = $x.to($ftype).to(`$own;torch.float32;torch.float64`)",
      "@r = $x.permute($order).permute(`$order;*reversed(range($x.dim()))`)",
      "@r = $x.reshape($shape).reshape($x.`shape;mT.shape`)",
      "@r = $x.view($dtype).view($own)",
      ("@r = $x + torch.full($x.shape, $number, dtype=`$own;$dtype`, "
       "device=$x.device).cumsum($d`;, "
       "dtype=$dtype`)"),
      "@r = `1;1;2` / $x.abs().`sqrt;rsqrt;reciprocal`()",
  });
  return b.rng().Percent(30) || s.Write("@r2 = `$r * 2;$r + 1;$r.sum(-1);$r.flip(0)`");
}

const Registration kNoOpConstruct({.weight = 24, .traits = kIsPure, .statement = WriteNoOp});

}  // namespace
}  // namespace branchsmith::generators
