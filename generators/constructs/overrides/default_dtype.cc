// The default dtype, changed for a while and read by factories and by division.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteDefaultDtype(Builder& b) {
  Snippet s(b);
  s.Define("default", "default_dtype", R"py(
@contextlib.contextmanager
def $self(dtype):
    before = torch.get_default_dtype()
    torch.set_default_dtype(dtype)
    try:
        yield
    finally:
        torch.set_default_dtype(before))py");
  s.With("made", s.Expand("`torch.ones(2);torch.tensor([1.5]);torch.arange(3) / 2;torch.full((2,), "
                          "0.5);($x > 0) * 1.5`"));
  if (b.rng().Percent(50)) {
    s.Offer("active_mode", "$default(torch.float64)");
    return s.Write("@r = $made");
  }
  return s.Write(R"py(
with $default(torch.float64):
    $OPEN
    @r = $made)py");
}

const Registration kDefaultDtypeConstruct({.weight = 3, .statement = WriteDefaultDtype});

}  // namespace
}  // namespace branchsmith::generators
