// A value that must be in memory and has several readers, any of which could be given its buffer.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteBufferReuse(Builder& b) {
  Rng& rng = b.rng();
  GraphSnippet s(b, {.rank = {2, 3}});
  const int size = std::min(s.type().shape.back(), 37);
  if (s.type().shape != Shape{size, size} && rng.Percent(60)) {
    const Id square =
        *NewTensor(b, Type::Tensor(s.type().dtype, {size, size}), {}, Home::kArgument);
    s.Take(square);
  }
  s.WithInput("w", {s.type().shape.back(), s.type().shape.back()});
  // The results of library calls, scans and reductions are not inlined into their readers.
  s.Write(
      "@r = `$x @ $w;$x @ $w;$x @ "
      "$w;$x.cumsum($d).to($own);$x.sort($d).values;$x.softmax($d);torch.cat([$x[:1], $y[1:]])`");
  s.With("read", s.Expand("$r`.mT;.mT;.flip($d);.roll(1, $d);.narrow($d, 0, "
                          "1);[0];.mT.reshape($x.shape);.view($x.shape)`"));
  s.WithIndices("first", {1}, {0, s.type().shape.front() - 1});
  s.WriteOneOf({
      "@r2 = $x + $read\n@r3 = $r2 `*;+` $r",
      "@r2 = $r `*;+` $read",
      "@r2 = $r `* 2;+ $y;.abs()`\n@r3 = $read `+;*` $r2`;.sum($d, True); @ $w`",
      R"py(@r2 = $read
@r3 = $r.`index_put(($first,), $y[:1]);index_put(($first,), $y[:1], True);index_add($d, $index, $source);scatter_add($d, $gather, $source);
            scatter($d, $gather, 2);slice_scatter($y[$at:1], $d, 0, 1);select_scatter($y.select($d, 0), $d, $j);index_fill($d, $index, 2)`
@r4 = $r2 `+;*` $r3)py",
  });
  if (rng.Percent(50)) b.Observe(Mentions(s.Local("r2")).front().variable);
  return true;
}

const Registration kBufferReuseConstruct({.weight = 20,
                                          .traits = kIsPure,
                                          .statement = WriteBufferReuse});

}  // namespace
}  // namespace branchsmith::generators
