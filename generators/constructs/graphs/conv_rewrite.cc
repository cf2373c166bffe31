// A convolution and what freezing folds into its weights or fuses behind it, with near misses.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteConvRewrite(Builder& b) {
  Rng& rng = b.rng();
  GraphSnippet s(b, {.rank = {4, 4}, .is_floating = true});
  const Shape shape = s.type().shape;
  const int channels = rng.Pick(std::array{2, 3, 17, std::min(shape[3], 40)});
  const std::vector<Shape> operands = {{channels, 1, 1}, {1, channels, 1, 1},
                                       {channels, 1, 1}, {1},
                                       {shape[3]},       {shape[0], channels, shape[2], shape[3]}};
  const int size = rng.Pick(std::array{1, 3});
  s.WithInput("weight", {channels, shape[1], size, size}, Flavour::kRanged)
      .With("padding", size / 2);
  s.WithInput("bias", {channels}).WithInput("mean", {channels}).WithInput("scale", {channels});
  s.WithInput("variance", {channels}, Flavour::kPositive).WithInput("operand", rng.Pick(operands));
  s.Write("@r = F.conv2d($x, $weight, `$bias;None`, padding=$padding)");
  s.WriteOneOf({
      ("@r2 = F.batch_norm($r, $mean.detach(), $variance.detach(), `$scale;None`, `$bias;None``;, "
       "eps=0.5`)"),
      ("@r2 = `$r + $operand;$r - $operand;$r * $operand;$r / $operand;$operand - "
       "$r;$r.add($operand, alpha=$number);$r * $number;$r + $number`"),
      R"py(@r2 = `$r.relu();F.gelu($r);F.gelu($r, approximate="tanh");F.silu($r);$r.tanh();$r.sigmoid();F.hardswish($r);F.hardsigmoid($r);
            $r.clamp($number, $number);F.leaky_relu($r, $number);torch.where($r > 0, $r, $r * $number)`)py",
  });
  return rng.Percent(60) || s.Write("@r3 = `$r2.relu();$r2 + $r;$r2 * 2`");
}

const Registration kConvRewriteConstruct({.weight = 5,
                                          .traits = kIsPure,
                                          .statement = WriteConvRewrite});

}  // namespace
}  // namespace branchsmith::generators
