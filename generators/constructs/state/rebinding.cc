// A global, a cell or an attribute that the function rebinds and another function reads.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteRebinding(Builder& b) {
  Snippet s(b);
  const Type type = b.rng().Percent(50) ? Type{"int"} : b[s["x"]].type;
  const Home home =
      b.rng().Pick(std::array{Home::kGlobal, Home::kGlobal, Home::kCell, Home::kAttribute});
  if (!type.IsTensor()) {
    s.With("total", b.Declare({"total", type, home, "1"}));
    // Modulo 3, since a new value in every call would recompile every time.
    s.Write("@total = ($total + $int) % 3");
  } else {
    s.With("total", *NewTensor(b, Type::Tensor(type.dtype, {}), Flavour::kPlain, home));
    b[s["total"]].initial = "$DATA";
    s.Write("@total = `$total + $x.detach().sum();$x.detach().max()`");
  }
  b.MaybeBreakGraph();
  if (home != Home::kGlobal) return s.Write("@x = $x + `$total;(lambda: $total)()`");
  s.Define("peek", "peek", R"py(
def $self():
    return `$total;globals()["$total"]`)py");
  return s.Write("@x = $x + $peek()");
}

const Registration kRebindingConstruct({.weight = 8, .statement = WriteRebinding});

}  // namespace
}  // namespace branchsmith::generators
