// An iterator that is half used when the graph breaks, over a list that may still change.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteIterator(Builder& b) {
  Snippet s(b);
  s.Write("@_items = [$int, 2, 3, $int2]");
  s.Write(
      "@_cursor = "
      "`iter($_items);iter($_items);reversed($_items);iter(tuple($_items));iter(range(1, 9, "
      "2));iter(dict.fromkeys($_items, 0));map(abs, $_items);filter(None, $_items);map(sum, "
      "zip($_items, itertools.count()));map(sum, enumerate($_items, 1));itertools.chain($_items, "
      "[7]);itertools.islice(itertools.cycle($_items), 1, 6);itertools.accumulate($_items);(v * 2 "
      "for v in $_items);iter($_items.pop, 2)`");
  if (b.rng().Percent(70)) s.Write("@x = $x + next($_cursor, 0)");
  b.MaybeBreakGraph();
  if (b.rng().Percent(40)) s.Write("$_items`.append(8);.pop();[-1] = 9;.reverse()`");
  for (int left = b.rng().Within({1, 2}); left > 0; --left) {
    Snippet(s).WriteOneOf({
        R"py(@r = `list($_cursor);tuple($_cursor);[*$_cursor];sorted($_cursor);
            list(zip($_cursor, $_cursor));next($_cursor, None);2 in $_cursor;any($_cursor);
            list(itertools.islice($_cursor, 1))`)py",
        "@x = $x * `sum($_cursor);next($_cursor, 5);max($_cursor, default=4)`",
        R"py(
for @i in $_cursor:
    @x = $x * 2 + $i)py",
    });
  }
  return true;
}

const Registration kIteratorConstruct({.weight = 8, .statement = WriteIterator});

}  // namespace
}  // namespace branchsmith::generators
