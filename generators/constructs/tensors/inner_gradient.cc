// Autograd driven from inside the function.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteInnerGradient(Builder& b) {
  Snippet s(b);
  s.Write("@_leaf = $x.detach().clone().requires_grad_()");
  return s.WriteOneOf({
      R"py(
with torch.enable_grad():
    @x = torch.autograd.grad(($_leaf * $_leaf).sum(), $_leaf)[0])py",
      R"py(
with torch.enable_grad():
    ($_leaf * $y.detach()).sum().backward()
@x = $x + $_leaf.grad)py",
      R"py(
$_leaf.grad = $y.detach() * 2
@x = $x - $_leaf.grad)py",
      R"py(
with forward_ad.dual_level():
    @x = forward_ad.unpack_dual(forward_ad.make_dual($_leaf, $y.detach().clone()).square()).tangent)py",
  });
}

const Registration kInnerGradientConstruct({.weight = 3, .statement = WriteInnerGradient});

}  // namespace
}  // namespace branchsmith::generators
