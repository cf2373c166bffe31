// A value that the backward pass needs, or could recompute, whose source is written afterwards.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteSavedThenWritten(Builder& b) {
  if (!b.program().has_backward) return false;
  GraphSnippet s(b, {.is_floating = true});
  const Id state = *NewTensor(b, s.type());
  b[state].initial = "$DATA";
  s.With("state", Read(state));
  return s.Write(
      R"py(@r = $x * $state`.clone();.flip($d);.sin();.add(1);.mT.contiguous().mT;.gt(0);.to($ftype, copy=True)`
$state`.add_(1);.mul_($x.detach());.copy_($r.detach());[$at::2].zero_();.index_fill_($d, $index, 2)`
@r2 = `$r.sin();$r + $state;$r * $state`)py");
}

const Registration kSavedThenWrittenConstruct({.weight = 6,
                                               .traits = kWrites,
                                               .statement = WriteSavedThenWritten});

}  // namespace
}  // namespace branchsmith::generators
