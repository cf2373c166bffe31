// A handler around an operation that really fails: in Python, on metadata, or on values.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteTryExcept(Builder& b) {
  Snippet s(b);
  s.With("failure", s.Expand(b.rng().Pick(Texts{
                        "$x.sum(dim=7)",
                        "$x.size(`5;-6`)",
                        "$x.view(7, 11)",
                        "$x.missing",
                        "$x.new_ones(2) + $x.new_ones(3)",
                        R"py(torch.cat([$x, "a"]))py",
                        "[1, 2][$int + 1]",
                        "(1, 2).index($int)",
                        R"py({"a": 1}[$str])py",
                        "6 // ($int % 2)",
                        "int($str)",
                        "len($int)",
                        "next(iter([1][: $int % 2]))",
                        "math.sqrt($float)",
                        "getattr(math.pi, $str)",
                        "set().remove($int)",
                        "[].pop()",
                        "$int + $str",
                        "torch.linalg.cholesky(($test).float().view(1, 1))",
                    })));
  const Code caught = s.Expand(
      "`Exception;Exception;(RuntimeError, LookupError, ArithmeticError, TypeError, ValueError, "
      "AttributeError, StopIteration)`");
  s.With("caught", caught).Write("@r = None");
  return s.WriteOneOf({
      R"py(
try:
    $BRANCH
    @r = $failure
except $caught:
    $BRANCH)py",
      R"py(
try:
    @r = $failure
    $BRANCH
except OSError:
    raise
except $caught as e:
    @r = `isinstance(e, LookupError);e.__cause__;type(e) is ValueError;
    sys.exc_info()[1] is e`
else:
    $BRANCH
finally:
    $BRANCH)py",
      R"py(
with contextlib.suppress($caught):
    $BRANCH
    @r = $failure)py",
  });
}

const Registration kTryExceptConstruct({.weight = 10, .statement = WriteTryExcept});

}  // namespace
}  // namespace branchsmith::generators
