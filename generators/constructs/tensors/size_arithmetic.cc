// Sizes used as numbers, which must follow the input when it changes.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteSizeArithmetic(Builder& b) {
  Snippet s(b);
  if (b[s["x"]].type.shape.empty()) return false;
  return s.WriteOneOf({
      "@x = $x `*;+;-;/` `$x.shape[0];$x.size(-1);len($x);$x.numel()`",
      "@x = $x.sum(0, keepdim=True) / $x.shape[0] + $x",
      R"py(@r = $x[: `$x.shape[0] // 2;$x.shape[0] - 1;-($x.shape[0] % 2) or None;$int`] * 2)py",
      "@r = $x.reshape(`$x.shape[0], -1;-1, $x.shape[0];$x.numel()`) + 1",
      "@r = $x.new_ones(`$x.shape[0] + 1;$x.shape[0] * 2, 1;abs($int) % 5`).cumsum(0)",
      R"py(@r = torch.full((2,), $x.shape[0], dtype=torch.`bool;int64;
            float32`, device=$x.device).sum())py",
      "@r = $x.mean(`;0`) + torch.arange($x.shape[0], device=$x.device).sum()",
  });
}

const Registration kSizeArithmeticConstruct({.weight = 8,
                                             .traits = kIsPure,
                                             .statement = WriteSizeArithmetic});

}  // namespace
}  // namespace branchsmith::generators
