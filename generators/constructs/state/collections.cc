// `OrderedDict`, `defaultdict` and `Counter`, which add rules of their own to a dict.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteCollections(Builder& b) {
  StateKind state{.kind = "mapping"};
  state.initials = {
      "collections.OrderedDict(a=1, b=2)",
      "collections.defaultdict(`int;lambda: 5`, a=1, b=2)",
      R"py(collections.Counter("abb"))py",
  };
  state.writes = {
      "$it[$str] = $it.get($str, 0) + $int",
      R"py($it.update(`b=2;{"c": 1}`))py",
      R"py($it["e"] = $it.pop("a", 4))py",
      R"py($it.move_to_end("b", last=$bool) if hasattr($it, "move_to_end") else $it["new"])py",
      R"py($it.update([$it.popitem(last=False)]) if hasattr($it, "move_to_end") else $it.setdefault("n", 1))py",
  };
  state.reads = {
      R"py(@r = `list($it.items());$it.copy();dict($it);type($it).__name__;list(reversed($it));
            $it | {"k": 1};$it == dict(b=2, a=1);getattr($it, "default_factory", 0) is int`)py",
      "@x = functools.reduce(lambda a, v: a * 2 + v, $it.values(), $x)",
      R"py(@r = collections.`ChainMap({"a": 0}, $it)["b"];defaultdict(list, $it)["z"];
            OrderedDict.fromkeys($it);Counter($it).most_common(1)`)py",
  };
  state.offers = {
      {"key_order", R"py($it["a"] = $it.pop("a", 1))py"},
      {"new_number", R"py($it["b"] = 7)py"},
      {"container_size", R"py($it["g"] = 3)py"},
  };
  return UseState(b, state);
}

const Registration kCollectionsConstruct({.weight = 6, .statement = WriteCollections});

}  // namespace
}  // namespace branchsmith::generators
