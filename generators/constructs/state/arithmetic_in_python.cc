// Arithmetic on Python numbers, which become symbols once they have changed between calls.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteArithmeticInPython(Builder& b) {
  return Snippet(b).WriteOneOf({
      "@n = $int `+;-;*;&;|;^` $int2",
      R"py(@n = `$int // 2;$int % 3;-$int // 2;7 // (abs($int) + 1);$int % -3;$int ** 2;
            $int << 1;$int >> 1;~$int;-$int;+$int`)py",
      R"py(@n = `max($int, $int2);min($int, 2, $int2);abs($int);round($float);int($float);
            math.floor($float);math.ceil($float);math.trunc($float);pow($int, 2, 5);
            divmod($int, 2)[1];math.gcd($int, 6);$bool + $bool2;round($int, -1)`)py",
      R"py(@n = `$x.numel();$x.dim();sum($x.shape);math.prod($x.shape);$x.numel() // 2;
            $x.element_size();max($x.shape, default=1)`)py",
      "@f = $float `+;-;*` `$float2;$int`",
      R"py(@f = `$int / 2;$float // 2;$float % 2;-$float;abs($float);float($int);$float ** 2;
            round($float, 1);max($float, $int);math.copysign(2, $float);
            math.atan2($float, -1);math.sqrt(abs($int));math.fmod($int, 2);
            math.exp(min($float, 2));$x.numel() ** 0.5`)py",
      R"py(@p = `$int < $float;$int == $int2;0 <= $int < 3;not $int;$bool and $int > 1;
            $bool ^ $bool2;math.isclose($float, 0.5);math.isnan($float);
            float($float).is_integer()`)py",
      R"py(@x = $x `*;+;-` (`$int // 2;$int % 3;$float * 2;$int / 4;$x.numel();min($int, $float);
            $bool`))py",
  });
}

const Registration kArithmeticInPythonConstruct({.weight = 8,
                                                 .traits = kIsPure,
                                                 .statement = WriteArithmeticInPython});

}  // namespace
}  // namespace branchsmith::generators
