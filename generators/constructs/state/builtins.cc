// Builtin functions on tensors, sizes, ranges, slices and types.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteBuiltins(Builder& b) {
  return Snippet(b).WriteOneOf({
      "@r = `max;min`($x.sum(), $y.sum())",
      R"py(@x = `sum([$x, $y]);sum(($x,), $y);pow($x, 2);abs($x);+$x;operator.neg($x);
            getattr($x, "relu")();getattr(torch, "sub")($x, $y)`)py",
      R"py(@r = `isinstance($x, (int, torch.Tensor));type($x) is torch.Tensor;callable($x);
            issubclass(type($int), int);isinstance($int, int | float);type($float).__name__;
            isinstance($x.shape, tuple);isinstance([$x], collections.abc.Sequence);
            typing.cast(int, $int)`)py",
      R"py(@r = `$x.shape[::-1];$x.size() + (1,);$x.shape.numel();torch.Size([$int, 2]);
            list($x.shape);$x.stride();$x.shape == $y.shape;$x.shape * 2;
            torch.broadcast_shapes($x.shape, (1,))`)py",
      R"py(@r = `$x.device.type;$x.dtype.is_floating_point;$x.layout;$x.is_cuda;$x.ndim;
            $x.type();torch.finfo($x.dtype).eps;torch.result_type($x, $int);
            $x.is_floating_point();$x.is_sparse;torch.numel($x);$x.nbytes;
            torch.promote_types($x.dtype, torch.int8);$x.grad is None`)py",
      R"py(@r = `list(range($int, 6, 2));range(9)[$int];range(9)[$int:];len(range($int));
            $int in range(3);range(5).index(2);list(reversed(range($int % 4)));
            range($int) == range(2);range(1, $int).stop`)py",
      R"py(@r = `slice($int, None).indices(4);[1, 2, 3][slice(None, $int)];slice(1, $int).stop;
            (1, 2, 3)[::$int or 1];(1, $int) < (1, 2);($int, 2).count(2);($x,) * 2`)py",
      R"py(@r = `list(zip([$int, 1], "ab", strict=True));list(zip(*[(1, $x), (2, $y)]));
            dict(enumerate("ab", $int));list(map(pow, [$int, 2], [2, 3]));
            list(filter(lambda v: v > 1, [$int, 2]));all(v > 0 for v in ($int, 1));
            sorted([($int, "b"), (2, "a")], reverse=$bool)`)py",
      R"py(@r = `hash($int);hash(($int, 2));complex($int, 1).real;bytes([1, $int % 9]);
            bool($str);int("11", 2);float("inf") > $float;object() is None;sys.maxsize > $int;
            id($x) == id($y);"$x" in locals()`)py",
      R"py(@r = `copy.deepcopy([$int, {"a": [$float]}]);copy.copy([$x]);
            [k for k in range(2) for v in range(k + 1)];[(k := v + $int) * k for v in (1, 2)];
            {k: [v for v in range(k)] for k in (1, 2)}`)py",
  });
}

const Registration kBuiltinsConstruct({.weight = 8, .statement = WriteBuiltins});

}  // namespace
}  // namespace branchsmith::generators
