// A block that is called as a static method, a class method, `__call__` or a decorated function.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteMethod(Builder& b) {
  return Snippet(b).WriteOneOf({
      R"py(
class @_Steps:
    @staticmethod
    def run($INPUTS):
        $FUNCTION
        return $OUTPUTS
$HERE
$ASSIGN$_Steps`;()`.run($INPUTS))py",
      R"py(
class @_Steps:
    @classmethod
    def run(cls, $INPUTS):
        $FUNCTION
        return $OUTPUTS
$HERE
$ASSIGN$_Steps`;()`.run($INPUTS))py",
      R"py(
class @_Steps:
    def __call__(self, $INPUTS):
        $FUNCTION
        return $OUTPUTS
$HERE
$ASSIGN`$_Steps()($INPUTS);functools.partial($_Steps(), $INPUTS)()`)py",
      R"py(
def @_forwarded(fn):
    @functools.wraps(fn)
    def wrapper(*args, **kwargs):
        return fn(*args, **kwargs)

    return wrapper


@$_forwarded
def @_helper($INPUTS):
    $FUNCTION
    return $OUTPUTS
$HERE
$ASSIGN$_helper($INPUTS))py",
  });
}

const Registration kMethodConstruct({.weight = 5, .statement = WriteMethod});

}  // namespace
}  // namespace branchsmith::generators
