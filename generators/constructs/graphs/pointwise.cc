// Elementwise operators on any mix of dtypes, of which each has vector code of its own.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WritePointwise(Builder& b) {
  GraphSnippet s(b, {.rank = {b.rng().Percent(90) ? 1 : 0, 5}});
  Texts texts = {
      "@r = $x `+;-;*` `$other;$like;$number`",
      "@r = $x `+;-;*` `$other;$like;$number`",
      "@r = `$number - $x;$x * $like + $other;-$x;$x.abs();$x.sign();$x.square();$x.relu()`",
      "@r = torch.`add;sub;rsub`($x, `$other;$number`, alpha=$number)",
      "@r = $x `/;//;%;//;%` `$other;$like;$number;$number`",
      R"py(@r = `$x.fmod($number);$x.fmod($other);$x.div($number, rounding_mode="trunc");
            $x.div($other, rounding_mode="trunc");$x.div($other, rounding_mode="floor")`)py",
      "@r = `$x.pow($number);$x.pow($number);torch.pow($number, $x);$x.pow($like)`",
      "@r = $x `>;>=;<;<=;==;!=` `$other;$like;$number`",
      "@r = torch.`maximum;minimum;maximum;minimum;fmax;fmin`($x, `$other;$like`)",
      R"py(@r = $x.clamp(`$number, $number;min=$number;max=$number;$like, $y;min=$other;max=$like`))py",
      R"py(@r = torch.where(`$mask;$x > $number;$x <= $like`, `$x, $other;$x, $number;$number, $x;$like, $x`))py",
      "@r = $x.masked_fill(`$mask;$x < $number`, $number)",
      "@r = $x.to($dtype)`;; + $other; * $number`",
      "@r = $x.to($dtype)`;;.to($own)`",
      "@r = $x.to($ftype)",
      "@r = torch.logical_`and;or;xor`($x, $other)`;.logical_not()`",
  };
  const Texts for_floats = {
      R"py(@r = $x.`exp;log;sqrt;rsqrt;tanh;sigmoid;erf;sin;cos;reciprocal;expm1;log1p;atan;asinh;exp2;log2;erfc`())py",
      "@r = $x.`floor;ceil;round;trunc;frac;signbit;isnan;isinf;nan_to_num`()",
      R"py(@r = F.`gelu($x);gelu($x, approximate="tanh");silu($x);mish($x);elu($x, $number);leaky_relu($x, $number);hardswish($x);
            hardsigmoid($x);hardtanh($x, -1, 2.5);softplus($x, 2, 3);logsigmoid($x);softshrink($x, 1);threshold($x, 0.5, $number)`)py",
      R"py(@r = $x.`copysign($other);atan2($like);hypot($like);lerp($y, $number);lerp($y, $z);addcmul($y, $like, value=$number);
            addcdiv($y, $like, value=$number);logaddexp($like);xlogy($like);round(decimals=1)`)py",
  };
  const Texts for_integers = {
      "@r = $x `&;|;^` `$other;$like;$number`",
      "@r = `~$x;$x << 1;$x << 5;$x >> 1;$x >> 3;$x >> ($like & 7);$x << ($like & 7)`",
      "@r = $x `*;*;+` `$x;$like;100`\n@r2 = $r `// 3;% 7;> $like;>> 2;/ 2`",
  };
  // The bits of a computed float show every rounding, and most bytes are no valid bool.
  if (b[s.x()].home != Home::kLocal || !IsFloating(s.type().dtype))
    texts.emplace_back(
        "@r = $x.view(torch.`uint8;int8;int16;int32;int64;bfloat16;float16;float32;float64`)");
  for (int times = 0; times < 2; ++times) {
    const Texts& more = IsFloating(s.type().dtype) ? for_floats : for_integers;
    texts.insert(texts.end(), more.begin(), more.end());
  }
  return s.WriteOneOf(texts);
}

const Registration kPointwiseConstruct({.weight = 60,
                                        .traits = kIsPure,
                                        .statement = WritePointwise});

}  // namespace
}  // namespace branchsmith::generators
