// Python's `random`, whose draws Dynamo replays at every call.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteRandom(Builder& b) {
  Snippet s(b);
  s.With("source", "random");
  if (b.rng().Percent(50)) s.Declare("source", b.rng().Pick(b.palette().homes), "random.Random(3)");
  if (b.rng().Percent(25)) s.Write("$source.seed($int)");
  s.Write("@x = $x + $source.`random();randint(1, 9);uniform(-1, 1);randrange(5)`");
  b.MaybeBreakGraph();
  return s.Write(
      "@r = $source.`random();randint(0, 99);choice([1, 2, 3]);sample(range(5), 2);gauss(0, 1)`");
}

const Registration kRandomConstruct({.weight = 4, .statement = WriteRandom});

}  // namespace
}  // namespace branchsmith::generators
