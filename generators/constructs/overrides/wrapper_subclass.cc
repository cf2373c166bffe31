// A subclass that holds another tensor, which the compiler flattens and rebuilds.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteWrapperSubclass(Builder& b) {
  Snippet s(b);
  s.Define("boxed", "Boxed", R"py(
class $self(torch.Tensor):
    @staticmethod
    def __new__(cls, inner):
        return torch.Tensor._make_wrapper_subclass(
            cls, inner.shape, inner.stride(), inner.storage_offset(), dtype=inner.dtype, device=inner.device
        )

    def __init__(self, inner):
        self.inner = inner

    def __repr__(self):
        return f"Boxed({self.inner})"

    def __tensor_flatten__(self):
        return ["inner"], None

    @staticmethod
    def __tensor_unflatten__(parts, meta, size, stride):
        return $self(parts["inner"])

    @classmethod
    def __torch_dispatch__(cls, func, types, args=(), kwargs=None):
        args, kwargs = pytree.tree_map_only(cls, lambda v: v.inner, (args, kwargs or {}))
        return pytree.tree_map_only(torch.Tensor, cls, func(*args, **kwargs)))py");
  const Type type = b[s["x"]].type;
  const std::optional<Home> home = DrawHome(b, type);
  if (!home) return false;
  const Id box =
      b.Declare({"box", {"private", type.dtype, type.shape}, *home, s.Expand("$boxed($DATA)")});
  b[box].is_renewed = home == Home::kArgument;
  return s.With("box", box)
      .Write(
          "@x = `($box + $x).inner;($box * 2).relu().inner;$box.inner - $x;($boxed($x.detach()) - "
          "$box).inner`");
}

const Registration kWrapperSubclassConstruct({.weight = 2, .statement = WriteWrapperSubclass});

}  // namespace
}  // namespace branchsmith::generators
