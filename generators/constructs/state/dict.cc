// A dict, whose order is part of its value.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteDict(Builder& b) {
  StateKind state{.kind = "table"};
  state.initials = {R"py({"a": 1, "b": 2})py", "dict(a=3, c=1, b=2)"};
  state.writes = {
      R"py($it[`$str;"d";"a"`] = $int)py",
      "$it[next(iter($it))] += 1",
      R"py($it.update(`{"b": $int, "e": 1};d=$int;[("a", 9)];zip("xy", (1, 2))`))py",
      "$it.setdefault($str, $int)",
      R"py($it["f"] = $it.pop($str, 0))py",
      "$it.__setitem__(*$it.popitem())",
      "$it.__delitem__(next(iter($it))), $it.update(z=$int)",
      "operator.ior($it, {$str: 8})",
      "$it.clear(), $it.update(c=1, a=$int)",
  };
  state.reads = {
      R"py(@n = `len($it);sum($it.values());$it.get($str, -1);next(iter($it.values()));
            next(reversed($it.values()))`)py",
      R"py(@r = `list($it);list($it.items());tuple($it.values());list($it.copy());dict($it);
            {**$it, "a": 0};$it | {"q": 1};sorted($it, key=$it.get);dict.fromkeys($it, $int);
            list(reversed($it));copy.copy($it)`)py",
      R"py(@x = functools.reduce(lambda a, v: a * 2 + v, `$it;$it.copy();dict($it)`.values(), $x))py",
      R"py(@p = `$str in $it;$it == {"a": 1, "b": 2};"a" in $it.keys();2 in $it.values();
            ("a", 1) in $it.items();$it.keys() == {"a", "b"};$it.keys().isdisjoint("xy");
            $it.items() <= {("a", 1)};not $it`)py",
      "@r = {v: k for k, v in $it.items()}",
      R"py(@r = sorted($it.keys() `&;|;-;^` {"a", "q"}))py",
      "@r = (lambda a=0, **kwargs: (a, list(kwargs)))(**$it)",
      R"py(@r = `$it.keys();$it.values();$it.items();types.MappingProxyType($it)`.__len__())py",
      R"py(@s = `str($it);",".join($it);"{}".format(list($it))`)py",
  };
  state.offers = {
      {"key_order", R"py($it["a"] = $it.pop("a", 1))py"},
      {"new_number", R"py($it["b"] = 7)py"},
      {"container_size", R"py($it["g"] = 3)py"},
  };
  return UseState(b, state);
}

const Registration kDictConstruct({.weight = 10, .statement = WriteDict});

}  // namespace
}  // namespace branchsmith::generators
