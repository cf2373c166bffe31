// Matrix products with what Inductor folds into them, and near misses of each rewrite.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteProductRewrite(Builder& b) {
  Rng& rng = b.rng();
  GraphSnippet s(b, {.rank = {2, rng.Percent(35) ? 3 : 2}, .is_floating = rng.Percent(90)});
  Shape shape = s.type().shape;
  // Products with a single row, column or term are turned into pointwise code.
  if (rng.Percent(35)) {
    for (int& size : shape) size = rng.Percent(70) ? std::min(size, rng.Within({2, 4})) : size;
    shape[shape.size() - rng.Within({1, 2})] = 1;
    s.WithInput("x", shape).WithInput("y", shape);
  }
  const int inner = shape.back();
  const int rows = shape[shape.size() - 2];
  const int columns = rng.Pick(std::array{1, 2, 3, 17, std::min(inner, 64), std::min(rows, 64)});
  const std::vector<Shape> biases = {{columns}, {columns}, {columns}, {rows, columns},
                                     {rows, 1}, {1},       {},        {2, 1, columns}};
  s.WithInput("w", {inner, columns})
      .WithInput("v", {inner, columns})
      .WithInput("t", {columns, inner});
  s.WithInput("bias", rng.Pick(biases));
  // Those of a product of integers have to be integers, though eager does not say so.
  s.With("factors",
         s.Expand(IsFloating(s.type().dtype)
                      ? "`;, beta=$number;, alpha=$number;, beta=$number, alpha=$number;, beta=0`"
                      : "`;, beta=3;, alpha=-1;, beta=-2, alpha=7;, beta=0`"));
  if (rng.Percent(12)) {
    SetOption(b, "_inductor", "post_grad_fusion_options", "{'decompose_mm_pass': {}}");
  }
  if (shape.size() == 3 && rng.Percent(60)) {
    s.WithInput("batch", {shape[0], inner, columns});
    return s.Write(
        "@r = `torch.bmm($x, $batch);torch.baddbmm($bias, $x, $batch$factors);torch.addbmm($bias, "
        "$x, $batch$factors);$x.bmm($batch) + $bias`");
  }
  return s.WriteOneOf({
      ("@r = $x @ $w\n@r2 = `$r + $bias;$bias + $r;$r.add($bias, alpha=$number);$r - $bias;$r + "
       "$bias.to($dtype);$r + $number;$bias.add($r, alpha=$number)`"),
      "@r = torch.addmm($bias, $x, $w$factors)`;;.relu(); * 2`",
      "@r = torch.addmm($bias, $x, $w$factors)\n@r2 = `F.gelu($r);$r.relu();$r + $r`",
      "@r = ($x @ $w).`add($y @ $v);add($y @ $v, alpha=$number);sub($y @ $v);add($y[:1] @ $v)`",
      ("@r = F.linear($x, $t`;, $bias`)\n@r2 = "
       "`$r.relu();F.gelu($r);$r.sigmoid();$r.tanh();F.silu($r);F.hardtanh($r, -1, "
       "2);F.leaky_relu($r, 0.25);$r + $bias;$r * $bias;$r / 2;$bias - $r`"),
      ("@r = torch.cat([`$x @ $w, $y @ $v;torch.addmm($bias, $x, $w$factors), torch.addmm($bias, "
       "$y, $v)`], `0;1;-1`)"),
      "@r = F.linear($x, $t)\n@r2 = $x @ $w\n@r3 = $x @ $v",
      ("@r = `F.linear($x, $t).permute(0, 2, 1);F.linear($x.mT.contiguous().permute(0, 2, 1), "
       "$t);($x * $number) @ $w;$x @ $w.to(torch.int8).to($own) * $bias`"),
  });
}

const Registration kProductRewriteConstruct({.weight = 22,
                                             .traits = kIsPure,
                                             .statement = WriteProductRewrite});

}  // namespace
}  // namespace branchsmith::generators
