// Sets. Their order is unspecified, so no program depends on it.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteSet(Builder& b) {
  StateKind state{.kind = "members"};
  state.initials = {"{1, 2, 3}", "set([2, 5])"};
  state.writes = {
      "$it.`add;discard`($int)",
      R"py($it.`update;difference_update;intersection_update;
            symmetric_difference_update`(`{1, $int};[2, 3];range(3)`))py",
      "operator.`ior;iand;isub;ixor`($it, {2, $int})",
      "$it.add(9), $it.remove(9)",
      "$it.clear()",
  };
  state.reads = {
      "@n = `len($it);sum($it);max($it, default=0)`",
      R"py(@p = `$int in $it;$it == {1, 2, 3};$it <= {1, 2, 3, 5};$it > {2};
            $it.issubset(range(4));$it.issuperset([2]);$it.isdisjoint({$int});
            frozenset($it) == $it;bool($it)`)py",
      R"py(@r = sorted(`$it;$it | {$int};$it & {1, 2};$it - {2};$it ^ {3, 4};$it.union([7], [8]);
            $it.intersection([1]);$it.difference({1});$it.symmetric_difference([1]);
            $it.copy();{v % 2 for v in $it};{*$it, 0};frozenset($it) | {0}`))py",
      "@x = $x + len(`$it;{$x, $y, $x}`)",
  };
  state.offers = {
      {"container_size", "$it.add(7)"},
      {"new_number", "$it.symmetric_difference_update({2, 4})"},
  };
  return UseState(b, state);
}

const Registration kSetConstruct({.weight = 6, .statement = WriteSet});

}  // namespace
}  // namespace branchsmith::generators
