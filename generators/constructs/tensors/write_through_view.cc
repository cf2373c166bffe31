// A write to a view or to its base, and a read of the other.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteWriteThroughView(Builder& b) {
  const std::optional<Applied> view = ApplyRandom(b, kFunctional, kView);
  if (!view || b[view->result].type.dtype == Dtype::kBool) return false;
  const bool writes_view = b.rng().Percent(65);
  Snippet s(b);
  s.With("written", writes_view ? view->result : view->input);
  s.With("read", writes_view ? view->input : view->result);
  b.MaybeBreakGraph();
  s.Write("$written.`add_(1);mul_(2);zero_();fill_(3);neg_();clamp_(min=1);copy_($written + 2)`");
  b.Observe(view->result);
  b.Observe(view->input);
  return b.rng().Percent(50) || s.Write("@r = `$read + 1;$read.sum();$read.clone()`");
}

const Registration kWriteThroughViewConstruct({.weight = 14,
                                               .traits = kFitsDense | kWrites,
                                               .statement = WriteWriteThroughView});

}  // namespace
}  // namespace branchsmith::generators
