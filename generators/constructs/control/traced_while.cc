// `torch.while_loop`, whose body is traced once for all its rounds.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteTracedWhile(Builder& b) {
  Snippet s(b);
  s.Write(R"py(
def @_body(k, $x):
    $PURE$x
    return k + 1, $x.clone(memory_format=torch.contiguous_format))py");
  return s.Write(R"py(@x = torch.while_loop(lambda k, v: k < `0;2;
            3`, $_body, ($x.new_zeros((), dtype=torch.int64), $x.detach().clone(memory_format=torch.contiguous_format)))[1])py");
}

const Registration kTracedWhileConstruct({.weight = 3, .statement = WriteTracedWhile});

}  // namespace
}  // namespace branchsmith::generators
