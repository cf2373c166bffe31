// Operands that run along different dimensions, which a kernel then transposes tile by tile.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteTiling(Builder& b) {
  Rng& rng = b.rng();
  GraphSnippet s(b, {.rank = {2, 4}});
  Shape shape = s.type().shape;
  if (shape.back() < 16 || shape[shape.size() - 2] < 16) {
    shape = {rng.Pick(std::array{16, 17, 19, 32, 35, 41}),
             rng.Pick(std::array{16, 18, 21, 32, 33, 37})};
    if (rng.Percent(30)) shape.insert(shape.begin(), 2);
    s.WithInput("x", shape);
  }
  std::swap(shape.back(), shape[shape.size() - 2]);
  s.WithInput("across", shape).WithInput("too", shape);
  const int halved = rng.Within({1, 2});
  shape[shape.size() - halved] *= 2;
  s.WithInput("twice", shape).With("halved", -halved);
  s.WriteOneOf({
      "@r = $x `+;*;>` $across`;;.to($dtype);.flip(-1);.roll(1, -2);.abs()`.mT",
      "@r = $x + $across.mT `*;-` $too`;;.to($dtype);[..., :1]`.mT",
      ("@r2, @r3 = $twice.chunk(2, $halved)\n@r = `$x + $r2.mT * $r3.mT;$r2.mT - $r3.mT + "
       "$x;torch.where($x > 0, $r2.mT, $r3.mT)`"),
      "@r = $across.mT.`contiguous();to($dtype, memory_format=torch.contiguous_format, copy=True)`",
      "@r = torch.where($across.mT > $number, $x, `$too.mT;$number`)",
      ("@r = $x `*;+` $across.mT\n@r2 = `$r.mT.contiguous();($r.mT + $too);torch.cat([$r.mT, "
       "$too], "
       "-1)`"),
  });
  return rng.Percent(65) || s.Write("@r4 = $r.`sum;amax;argmax`(`-1;-2`)");
}

const Registration kTilingConstruct({.weight = 20, .traits = kIsPure, .statement = WriteTiling});

}  // namespace
}  // namespace branchsmith::generators
