// The functions of `itertools` and `functools`, which Dynamo has its own versions of.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteItertools(Builder& b) {
  Snippet s(b);
  s.Write("@_items = `[$int, 2, 2, 0];($int, 1, 3);range($int % 3, 4)`");
  return s.WriteOneOf({
      R"py(@r = list(itertools.`product($_items, "ab");product($_items, repeat=2);
            combinations($_items, 2);permutations($_items, 2);
            combinations_with_replacement($_items, 2);pairwise($_items)`))py",
      R"py(@r = list(itertools.`zip_longest($_items, [1], fillvalue=$int);
            compress($_items, [1, 0, 1]);dropwhile(bool, $_items);takewhile(bool, $_items);
            filterfalse(lambda v: v % 2, $_items);starmap(max, zip($_items, $_items[1:]))`))py",
      R"py(@r = list(itertools.`accumulate($_items, operator.mul);
            accumulate($_items, initial=$int);chain.from_iterable([$_items, [1]]);
            islice(itertools.count($int, 2), 3);repeat($int, 2);islice($_items, 0, None, 2)`))py",
      R"py(@r = [(k, list(v)) for k, v in itertools.groupby($_items`;, key=lambda v: v > 1`)])py",
      "@r = [list(v) for v in itertools.tee($_items)]",
      R"py(@x = functools.reduce(`torch.add;operator.mul;lambda a, v: v - a`, $_items, $x))py",
      R"py(@r = sorted($_items, key=`functools.cmp_to_key(lambda a, b: b - a);operator.neg`))py",
      R"py(@r = `heapq.nlargest(2, $_items);bisect.bisect(sorted($_items), 2);
            operator.itemgetter(0, -1)($_items);operator.countOf($_items, 2)`)py",
  });
}

const Registration kItertoolsConstruct({.weight = 5, .statement = WriteItertools});

}  // namespace
}  // namespace branchsmith::generators
