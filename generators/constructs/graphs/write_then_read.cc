// A buffer that is read through a flip, a roll, a view or an index, before or after it is written.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteWriteThenRead(Builder& b) {
  const bool writes_input = b.rng().Percent(45);
  GraphSnippet s(b, {.is_writable = writes_input});
  if (!writes_input)
    s.Write("@r9 = `$x.clone();$x * 2;$x + $y;$x.flip($d);$x.cumsum($d).to($own)`");
  s.With("buffer", writes_input ? Read(s.x()) : s.Local("r9"));
  s.With("read",
         s.Expand(R"py($buffer`.flip($d);.roll($bound, $d);.flip($dims);.mT.reshape($x.shape);
            .gather($d, $x.argsort(dim=$d, stable=True));.narrow($d, 0, 1);.sum($d, True).to($own);.clone();[$at-1:].clone()`)py"));
  s.WriteOneOf({
      "@r = $read\n$buffer.`add_($r * 2);copy_($r + 1);mul_($r + $y);copy_($r.clone())`",
      ("@r = $read `* 2;+ $y;+ "
       "0`\n$buffer`.add_(1);.zero_();.copy_($y);[$at::2].mul_(3);.index_fill_($d, $index, "
       "2)`\n@r2 "
       "= $r `+;*` $read"),
      ("$buffer`.add_($y);.mul_(2);[$at1:].fill_(3);.mT.sub_(1);.select($d, "
       "$j).zero_();.masked_fill_($x > 0, 1)`\n@r = $read + 1"),
      ("$buffer[$at`1:] = $buffer[$at:-1];:-1] = $buffer[$at1:];:1] = $buffer[$at-1:]``.clone(); + "
       "1`"),
      R"py($buffer.`index_add_($d, $index, $source);scatter_add_($d, $gather, $source);index_copy_($d, $distinct, $source);
            scatter_($d, $gather, 2);index_add_($d, $index, $buffer.index_select($d, $index) * 2)`
@r = $read * 2)py",
      "@r = $buffer[$at$signed]\n$buffer[$at$distinct] `=;+=` $r`; * 2;.flip($d)`",
      ("@r = $buffer`.clone(); * 1;.index_put((torch.tensor(0),), "
       "torch.tensor(2).to($own));.slice_scatter($y[$at:1], $d, 0, 1)`\n$r.`add_(1);mul_($y)`\n@r2 "
       "= $r + $read"),
  });
  b.Observe(Mentions(s.Expand("$buffer")).front().variable);
  return true;
}

const Registration kWriteThenReadConstruct({.weight = 22,
                                            .traits = kWrites,
                                            .statement = WriteWriteThenRead});

}  // namespace
}  // namespace branchsmith::generators
