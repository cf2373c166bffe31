// Views and copies, which become index arithmetic inside the kernel that reads them.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteMovement(Builder& b) {
  GraphSnippet s(b);
  s.WriteOneOf({
      ("@r = torch.`cat;cat;stack`([`$x, $x;$x, $x, $x;$x, $y, $x;$x.flip($d), $x;$x, $y, $z, $x * "
       "2`], $d)"),
      "@r = $x.`permute($order);transpose($d, $e);mT;mT`",
      "@r = $x.`permute($order);transpose($d, $e);mT`.`contiguous();reshape($shape);flatten()`",
      "@r = $x.`reshape($shape);unsqueeze($d).expand(2, *$x.unsqueeze($d).shape);select($d, $j)`",
      "@r = $x[$at`$bound:;:$bound;$bound:$bound;::2;1::3;$bound:$bound:2;$bound::4`]",
      ("@r = $x.`flip($d);flip($dims);roll($bound, $d);roll($bound);roll((1, $bound), ($d, "
       "$e));rot90(1, ($d, $e))`"),
      ("@r = torch.cat([`$x, $y;$x, $x;$x, $source;$source, $x, $y;$x + 1, $source.abs();$x, "
       "$source.to($dtype);$x[$at:0], $x, $source`], $d)"),
      "@r = torch.stack([$x, $y`;, $x * $z`], $d)",
      "@r = F.pad($x, (`$bound, $bound;1, 2;0, 3;2, 0, 1, 1;1, 2, $bound, 0`)`;, value=$number`)",
      R"py(@r = F.pad($x, (`1, 2;2, 0;0, 3;2, 1, 1, 0;1, 1, 0, 1`), "`reflect;replicate;circular`"))py",
      ("@r = $x.`repeat_interleave(2, $d);repeat_interleave(3, $d);tile(2);tile(2, 1);tile(2, 1, "
       "3)`"),
      "@r = $x.unfold($d, `2, 1;3, 2;2, 2;2, 3;$k, 2`)`.clone();.sum(-1);.amax(-1)`",
      ("@r = $x.`tril($bound);triu($bound);diagonal($bound, $d, "
       "$e);diag_embed($bound);diff(dim=$d)`"),
      "@r = $x.`split($k, $d);chunk(2, $d);chunk(3, $d);tensor_split(3, $d)`[`0;-1;1`]",
      R"py(@r = $x.`select_scatter($y.select($d, 0), $d, $j);slice_scatter($y[$at1::2], $d, 1, None, 2);
            slice_scatter($y[$at:$k], $d, -$k);diagonal_scatter($y.diagonal(1, $d, $e), 1, $d, $e)`)py",
      ("@r = $x `+;*` torch.arange($x.numel(), device=$x.device).view($x.shape)`; % 7; // "
       "3;.flip($d);.neg() % 5;.neg() // 4`"),
  });
  // A view alone needs no kernel.
  return b.rng().Percent(45) ||
         s.Write("@r2 = `$r * 2;$r + 1;$r.abs();$r.sum(-1);$r.clone();$r.amax(0)`");
}

const Registration kMovementConstruct({.weight = 40,
                                       .traits = kIsPure,
                                       .statement = WriteMovement});

}  // namespace
}  // namespace branchsmith::generators
