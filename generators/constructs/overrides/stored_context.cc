// A context manager that is made in one place and entered in another, perhaps past a break.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteStoredContext(Builder& b) {
  Snippet s(b);
  const std::string_view made =
      "`torch.no_grad();torch.enable_grad();contextlib.nullcontext(2);torch.inference_mode();torch."
      "autocast(\"cpu\", enabled=False)`";
  if (b.rng().Percent(50)) {
    s.Write("@_manager = " + Code(made));
  } else {
    s.With("_manager", s.Declare("manager", b.rng().Pick(b.palette().homes), made));
  }
  b.MaybeBreakGraph();
  return s.WriteOneOf({
      R"py(
with $_manager:
    $OPEN)py",
      "@x = torch.`no_grad;enable_grad`()(lambda v: v * 2)($x)",
  });
}

const Registration kStoredContextConstruct({.weight = 3, .statement = WriteStoredContext});

}  // namespace
}  // namespace branchsmith::generators
