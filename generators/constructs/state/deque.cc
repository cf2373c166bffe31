// A deque, often bounded and full.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteDeque(Builder& b) {
  StateKind state{.kind = "queue"};
  state.initials = {
      "collections.deque([1, 2, 3]`;, maxlen=3;, 4`)",
      "collections.deque(range(2), maxlen=`0;1;2`)",
  };
  state.writes = {
      "$it.`append;appendleft`($int)",
      "$it.`extend;extendleft`([$int, 7])",
      "$it.rotate(`;-1;$int`)",
      "$it.`reverse;clear`()",
      R"py($it and $it.`appendleft($it.pop());append($it.popleft());__setitem__(0, $int);
            remove($it[-1])`)py",
  };
  state.reads = {
      R"py(@r = `list($it);$it.maxlen;$it.copy();list(reversed($it));$it.count(2);
            $it == collections.deque([1, 2, 3]);$it + $it;$int in $it`)py",
      "@x = $x + `len($it);sum($it);($it[0] if $it else 9)`",
  };
  state.offers = {{"container_size", "$it.append(4)"}, {"key_order", "$it.rotate()"}};
  return UseState(b, state);
}

const Registration kDequeConstruct({.weight = 5, .statement = WriteDeque});

}  // namespace
}  // namespace branchsmith::generators
