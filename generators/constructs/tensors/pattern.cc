// The patterns that compilers rewrite, each beside a near miss that must be left alone.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WritePattern(Builder& b) {
  return Snippet(b).WriteOneOf({
      R"py(@x = `-(-$x);$x.abs().abs();$x.relu().relu();$x.neg().abs();$x.neg().relu();
            $x.exp().log();($x * $x).sqrt();$x.clone().clone()`)py",
      R"py(@x = `$x + $y - $y;$x * 2 / 2;($x + 1) + 2;($x - 1) - 2;2 - (1 - $x);($x * 2) * 3;
            $x / 2 / 4;$x // 2 * 2;($x + 1) * 2`)py",
      "@x = $x * $y `+;-` `$z;$x * $z;1`",
      "@x = $x.to(torch.`float16;bfloat16;float64;int32;bool`).to($x.dtype)",
      R"py(@x = $x * `$x.sigmoid();$y.sigmoid();$x.tanh();0.5 * (1 + torch.erf($x / 2 ** 0.5))`)py",
      R"py(@x = ($x - $x.`amax;amin`(-1, keepdim=True)).exp() / $x.exp().sum(`-1;
            0`, keepdim=True))py",
      R"py(@x = ($x - $x.mean(-1, keepdim=True)) * ($x.var(-1, keepdim=True, correction=`0;0;
            1`) + 0.5).rsqrt())py",
      "@x = $x * ($x.pow(2).mean(`-1;0`, keepdim=True) + 0.5).rsqrt()",
      R"py(@x = `$x.softmax(-1).log();($x * 2).softmax(-1);($x / -2).softmax(0);
            $x.masked_fill($y > 0, -torch.inf).softmax(-1)`)py",
      "@x = torch.cat($x.`split(1, -1);chunk(2, -1);split(2, -1)``;;[::-1]`, -1)",
      "@x = torch.stack($x.unbind(0)`;[::-1]`)",
      "@x = torch.cat([$x, `$y;$x[:0]`])[`: len($x);-len($x) :`]",
      R"py(@x = $x.`flip(0).flip(0);flip(0).flip(-1);roll(1, 0).roll(-1, 0);
            transpose(0, -1).transpose(0, -1);flatten().view_as($x);unsqueeze(0).squeeze(0);
            transpose(0, -1).reshape($x.shape)`)py",
      R"py(@x = `torch.where($x > 0, $x, 0);torch.where($x >= $y, $x, $y);
            torch.where($x != $x, $y, $x);$x.clamp(min=0).clamp(max=1);
            $x.clamp(max=-1).clamp(min=1);torch.where(~($x < $y), $x, $z)`)py",
      R"py(@x = $x + torch.`ones_like($x).cumsum(0);full_like($x, 2).sum();zeros_like($x);
            ones_like($x) * 3`)py",
      R"py(@r = `($x.sum(0), $x.sum(-1));($x.sum(0), $x.sum(0, keepdim=True));($x - $y, $y - $x);
            ($x + 1, $x + 1);($x + 1, $x + 1.0, $x + True);($x.add($y), $x.add($y, alpha=2));
            ($x.clone(), $x.clone())`)py",
      R"py(@r = $x.transpose(0, -1).`flatten();contiguous().flatten();reshape(-1);clone();
            neg().argmax();cumsum(0);sum(0)`)py",
  });
}

const Registration kPatternConstruct({.weight = 22,
                                      .traits = kFitsDense | kIsPure,
                                      .statement = WritePattern});

}  // namespace
}  // namespace branchsmith::generators
