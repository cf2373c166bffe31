// A value of each kind is made before a break and used after it, so the first frame has to rebuild
// it.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

struct LiveValue {
  std::string_view source;
  std::string_view made;
  std::string_view use;
};

constexpr auto kLiveValues = std::to_array<LiveValue>({
    {R"py({"a": $x + 1, "b": $int})py", "$_source.`keys;values;items`()",
     "($_source.update(c=2), list($_made))"},
    {R"py({"a": $int})py", "types.MappingProxyType($_source)",
     R"py(($_source.update(a=9), $_made["a"]))py"},
    {"[$int, 2, 3]",
     R"py(`zip($_source, "ab");enumerate($_source);map(abs, $_source);filter(None, $_source);
            itertools.zip_longest($_source, [1]);itertools.chain($_source, $_source);
            itertools.product($_source, "a")`)py",
     "(next($_made), list($_made))"},
    {"$int",
     R"py(itertools.`count($_source);repeat($_source);repeat($_source, 3);cycle([$_source, 1])`)py",
     "(next($_made), next($_made))"},
    {"[$int, 2]", "collections.deque($_source, `2;None`)", "($_made.appendleft($x), $_made)"},
    {"[$int]", "collections.defaultdict(`list;lambda: $_source`, a=[1])",
     R"py(($_made["b"], $_made | {"c": 1}))py"},
    {"[$int, 2]", "`set;frozenset`($_source)", "sorted($_made)"},
    {"$int", R"py(`slice($_source, None);range($_source, 5);torch.Size([$_source, $x.numel()]);
            ($_source, $x).count`)py",
     "(callable($_made), $_made)"},
    {"$x + 1", R"py(`$_source.add;functools.partial(torch.sub, $_source, alpha=2);
            lambda v, k=$_source: v * k`)py",
     "$_made($y)"},
    {"[$x]", "$_source.`append;extend`", "($_made($y.unsqueeze(0)), len($_source))"},
    {"$x * 2", "weakref.ref($_source)", "$_made() is $_source"},
    {"$x * 2", "$_source.`untyped_storage();shape;device;data;grad;T`", "type($_made).__name__"},
    {"$str", R"py(`ValueError($_source, $int);StopIteration($_source);
            AttributeError("no", name=$_source)`)py",
     "$_made.args"},
    {"$int", R"py(collections.namedtuple("Point", ["a", "b"])($_source, $x))py",
     "($_made.a, $_made[1])"},
    {"$int", "types.SimpleNamespace(a=$_source, b=[$x])", "vars($_made)"},
    {"$int", R"py(f"{$_source}:{$x.shape}")py", R"py($_made + "!")py"},
    {"$int", "random.Random($_source)", "$_made.random()"},
    {"[$int]", R"py({"self": $_source, "again": $_source})py",
     R"py(($_made["self"].append($_made["again"][0]), $_source))py"},
    {"$x.flatten()", "$_source.`cummax(0);aminmax();sort(stable=True)`", "tuple($_made)"},
});

bool WriteLiveValue(Builder& b) {
  const LiveValue& value = kLiveValues.at(b.rng().Below(kLiveValues.size()));
  Snippet s(b);
  s.Write("@_source = " + Code(value.source));
  s.Write("@_made = " + Code(value.made));
  b.MaybeBreakGraph();
  return s.Write("@r = " + Code(value.use));
}

const Registration kLiveValueConstruct({.weight = 8, .statement = WriteLiveValue});

}  // namespace
}  // namespace branchsmith::generators
