// A list of numbers, through every method and operator.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteList(Builder& b) {
  StateKind state{.kind = "numbers"};
  state.initials = {"[3, 1, 2]", "[`0;4`, 2, 2, -1]"};
  state.writes = {
      "$it.append($int)",
      "$it.extend(`[$int, 4];range(2);(v + 1 for v in (1, 2));$it[:1]`)",
      "$it.insert(`0;1;-1;9`, $int)",
      "$it.append($it.pop(`;0;-2`))",
      "$it.`reverse();sort();sort(reverse=True);sort(key=lambda v: v % 2)`",
      "$it[`0;-1;$int % 2`] `=;+=;*=` $int",
      "$it[`1:;:1;1:1;:`] = [$int, 5, 6]",
      "$it[::2] = $it[::2][::-1]",
      "$it[0], $it[-1] = $it[-1], $it[0]",
      "$it.__delitem__(`0;slice(3, None);slice(None, None, 3)`), $it.append(1)",
      "$it.remove($it[-1]), $it.append($int)",
      "operator.`iadd($it, [$int]);imul($it, 2);iconcat($it, (1,))`",
      "$it.clear(), $it.extend((1, $int, 3))",
      "heapq.`heapify($it);heappush($it, $int)`",
      "bisect.insort($it, $int)",
  };
  state.reads = {
      R"py(@n = `len($it);sum($it);max($it);min($it, key=abs);$it[-1];$it[$int % 2];$it.count(2);
            $it.index($it[-1])`)py",
      "@x = $x * `$it[0];len($it);sum($it)`",
      R"py(@r = `$it.copy();list($it);tuple($it);$it[::-1];$it[1:];$it + [$int];$it * 2;
            [*$it, 0];sorted($it);list(reversed($it))`)py",
      R"py(@p = `$int in $it;$it == [3, 1, 2];$it < [3, 2];$it != $it[::-1];bool($it);
            $it is $it[:]`)py",
      "@r = [v * k for k, v in enumerate($it) if v != $int]",
      "@n, *@r = $it",
      R"py(@s = `str($it);f"{$it}";repr(tuple($it))`)py",
      "@r = $x.new_tensor($it)",
  };
  state.offers = {
      {"new_number", "$it[0] = 7"},
      {"container_size", "$it.`append(5);pop()`"},
      {"new_type", "$it[0] = `True;2.0`"},
  };
  return UseState(b, state);
}

const Registration kListConstruct({.weight = 10, .statement = WriteList});

}  // namespace
}  // namespace branchsmith::generators
