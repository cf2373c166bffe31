// Arguments of the rarer kinds, each of which needs a guard of its own.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

struct ValuePair {
  std::string_view first;
  std::string_view second;
  std::string_view use;
};

constexpr auto kValuePairs = std::to_array<ValuePair>({
    {"range(1, 4)", "range(1, 6, 2)",
     "`sum($value);list($value[::-1]);$value.count(3);$value.index(3);len($value)`"},
    {"slice(0, 1)", "slice(1, None)",
     R"py(`[1, 2, 3][$value];$x.flatten()[$value];$value.indices(5);$value == slice(0, 1)`)py"},
    {"frozenset({1, 2})", "frozenset({1, 3})",
     R"py(`2 in $value;sorted($value | {5});$value.issubset([1, 2]);
            {$value: 1}.get(frozenset([2, 1]))`)py"},
    {R"py({"a": 1, "b": 2}.keys())py", R"py({"b": 1, "a": 2}.keys())py",
     R"py(`list($value);"a" in $value;$value == {"a", "b"}`)py"},
    {R"py(types.MappingProxyType({"a": 1}))py", R"py(types.MappingProxyType({"a": 2}))py",
     R"py(`$value["a"];dict($value);list($value.items());$value`)py"},
    {R"py((1, (2.0, "a"), None))py", R"py((1, (2, "a"), None))py",
     "`$value[1];repr($value);$value + $value;hash($value[:1])`"},
    {"torch.Size([2, 1])", "torch.Size([1, 2])",
     "`$x.new_ones($value);$value.numel();$value[::-1];{$value: 1}.get((2, 1))`"},
    {"torch.float32", "torch.float64", "`$x.to($value);$value.itemsize;torch.finfo($value).max`"},
    {R"py(torch.device("cpu"))py", R"py(torch.device("meta"))py",
     "`$value.type;torch.ones(1, device=$value).is_meta`"},
    {"torch.contiguous_format", "torch.preserve_format", "$x.clone(memory_format=$value)"},
    {"None", "...", "`$x[$value];$value is None`"},
    {R"py(b"ab")py", R"py(bytearray(b"ac"))py",
     "`$value[1];len($value);$value.decode();list($value)`"},
    {"1 + 2j", "1 - 2j", "`$value.imag;abs($value);$value * 2`"},
    {"math.nan", "math.inf", "`$value != $value;$x.clamp(max=$value);math.isfinite($value)`"},
    {"2 ** 40", "-2 ** 70", "`$value % 7;$value.bit_length();$value > 0`"},
    {"int", "float", "`$value(2);isinstance(2, $value);$value.__name__`"},
    {"torch.relu", "F.silu", "`$value($x);$value.__name__;$value is torch.relu`"},
    {"torch.Tensor.abs", "torch.Tensor.neg", "$value($x)"},
    {"torch.ops.aten.abs", "torch.ops.aten.neg.default", "$value($x)"},
    {"abs", "operator.neg", "`$value($x);list(map($value, [-1, 2]))`"},
    {"[1, 2].index", "[2, 1].index", "$value(2)"},
    {R"py("a-b".split)py", R"py("a-c".split)py", R"py($value("-"))py"},
    {"operator.itemgetter(0)", "operator.itemgetter(1)", "$value([$x, $y])"},
    {"math", "torch", R"py(`$value.pi;$value.__name__;hasattr($value, "relu")`)py"},
    {R"py(re.compile("a"))py", R"py(re.compile("b"))py",
     R"py(`$value.sub("x", "ab");$value.pattern`)py"},
    {"ValueError(1)", "KeyError(2)", "`$value.args;isinstance($value, ValueError)`"},
    {"itertools.count(2)", "itertools.count(5, 2)", "next($value)"},
    {"iter((1, 2) * 20)", "iter(range(3, 99))", "next($value)"},
    {"torch.finfo(torch.float16)", "torch.finfo(torch.float32)", "$value.eps"},
    {R"py(type("Count", (int,), {})(2))py", R"py(type("Count", (int,), {})(3))py",
     "`$value + 1;$x * $value;{$value: 1}.get(2);str($value)`"},
    {R"py(type("Name", (str,), {})("a"))py", R"py("b")py",
     R"py(`$value + "c";$value.upper();$value == "a"`)py"},
    {"fractions.Fraction(1, 2)", "fractions.Fraction(1, 4)",
     "`float($value);$value.denominator;$value < 0.3`"},
    {"typing.Optional[int]", "list[int]",
     "`typing.get_origin($value) is list;$value == list[int]`"},
    {"torch.ones(3).max(0)", "torch.arange(3.0).max(0)",
     "`$value.values + 1;$value[1];len($value)`"},
    {"torch.Generator().manual_seed(1)", "torch.Generator().manual_seed(2)",
     "torch.randint(9, (2,), generator=$value)"},
});

bool WriteOddArgument(Builder& b) {
  const ValuePair& pair = kValuePairs.at(b.rng().Below(kValuePairs.size()));
  Snippet s(b);
  s.Declare("value", b.rng().Pick(b.palette().homes), pair.first);
  s.Offer("new_number", "@value = " + Code(pair.second));
  s.Offer("new_type", "@value = " + Code(pair.second));
  b.MaybeBreakGraph();
  return s.Write("@r = " + Code(pair.use)) && s.Write("@x = $x + 1");
}

const Registration kOddArgumentConstruct({.weight = 10, .statement = WriteOddArgument});

}  // namespace
}  // namespace branchsmith::generators
