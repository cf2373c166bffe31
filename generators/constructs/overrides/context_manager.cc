// A user's context manager, which must be entered and left once, whatever breaks inside it.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteContextManager(Builder& b) {
  Snippet s(b);
  s.Declare("events", Home::kGlobal, R"({"depth": 0, "last": None})");
  s.Define("scope", "scope",
           b.rng().Pick(Texts{
               R"py(
class $self:
    def __init__(self, step):
        self.step = step

    def __enter__(self):
        $events["depth"] += self.step
        return $events["depth"]

    def __exit__(self, kind, error, trace):
        $events["depth"] -= self.step
        $events["last"] = kind is None
        return kind is KeyError)py",
               R"py(
@contextlib.contextmanager
def $self(step):
    $events["depth"] += step
    try:
        yield $events["depth"]
    except KeyError:
        $events["last"] = "caught"
    finally:
        $events["depth"] -= step)py",
           }));
  return s.WriteOneOf({
      R"py(
with $scope($int) as @n:
    $OPEN
    @x = $x + $events["depth"])py",
      R"py(
with $scope(1), `$scope(2);torch.no_grad()`:
    $BRANCH
    @x = $x * $events["depth"]
    {"a": 1}[$str])py",
      R"py(
with contextlib.ExitStack() as @_stack:
    $_stack.enter_context($scope($int))
    $_stack.callback($events.update, last=$str)
    $OPEN
    @x = $x - $events["depth"])py",
  });
}

const Registration kContextManagerConstruct({.weight = 8, .statement = WriteContextManager});

}  // namespace
}  // namespace branchsmith::generators
