// Nested containers taken apart and rebuilt by torch's own tree functions.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WritePytree(Builder& b) {
  Snippet s(b);
  s.Define("node", "Node", R"py(
class $self:
    def __init__(self, a, b):
        self.a, self.b = a, b


pytree.register_pytree_node(
    $self,
    lambda v: ([v.a, v.b], None),
    lambda items, _: $self(*items),
    flatten_with_keys_fn=lambda v: ([(pytree.GetAttrKey("a"), v.a), (pytree.GetAttrKey("b"), v.b)], None),
))py");
  s.Write(R"py(@_tree = `{"b": [$x, $int], "a": ($y, None)};[$node($x, {"k": $y}), $float];
            collections.OrderedDict(b=$x, a=collections.deque([$y]));
            collections.defaultdict(list, a=[$x]);
            ($x.flatten().cummax(0), types.SimpleNamespace(a=1))`)py");
  b.MaybeBreakGraph();
  return s.WriteOneOf({
      R"py(@r = pytree.tree_map(`lambda v: v + 1 if torch.is_tensor(v) else v, $_tree;
            lambda a, b: a is b, $_tree, $_tree;
            lambda v: type(v).__name__, $_tree, is_leaf=lambda v: isinstance(v, tuple)`))py",
      "@r = pytree.tree_map_only(`torch.Tensor;(int, float)`, lambda v: -v, $_tree)",
      "@r = pytree.tree_map_with_path(lambda k, v: len(k), $_tree)",
      R"py(@r = pytree.`tree_leaves($_tree);tree_structure($_tree).num_leaves;
            tree_unflatten(*pytree.tree_flatten($_tree));tree_any(torch.is_tensor, $_tree);
            tree_is_leaf($_tree)`)py",
  });
}

const Registration kPytreeConstruct({.weight = 5, .statement = WritePytree});

}  // namespace
}  // namespace branchsmith::generators
