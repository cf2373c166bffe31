// A generator that is suspended across other code, then resumed, thrown into or closed.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteGenerator(Builder& b) {
  Snippet s(b);
  s.Write("@_trail = []");
  s.WriteOneOf({
      R"py(
def @_produce():
    $CLOSURE
    k = yield 1
    $_trail.append(k)
    yield `2;k or 3`
    return 4)py",
      R"py(
def @_produce():
    try:
        `yield from (1, 2, 3);yield from (v + 1 for v in range(3));
    yield (yield 1) or 2`
    except ValueError:
        $_trail.append("caught")
        yield 5
    finally:
        $_trail.append("closed"))py",
      R"py(
def @_produce():
    for k in range(3):
        with `torch.no_grad();contextlib.nullcontext()`:
            $_trail.append(($x + k).sum())
        yield k)py",
  });
  s.Write("@_running = $_produce()");
  s.Write("@x = $x + next($_running)");
  b.MaybeBreakGraph();
  s.WriteOneOf({
      R"py(@r = `list($_running);next($_running);$_running.send($int);
            [v for v, _ in zip($_running, "a")];sum($_running)`)py",
      R"py(
with contextlib.suppress(ValueError):
    @x = $x * $_running.throw(ValueError`;("thrown")`))py",
      R"py(
for @i in $_running:
    @x = $x - $i)py",
  });
  // Without close(), its `finally` would run whenever the garbage collector gets to it.
  s.Write("$_running.close()");
  return s.Write("@r2 = $_trail");
}

const Registration kGeneratorConstruct({.weight = 8, .statement = WriteGenerator});

}  // namespace
}  // namespace branchsmith::generators
