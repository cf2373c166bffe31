// Reductions and scans of any dtype, over one dimension, several or all.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteReduction(Builder& b) {
  GraphSnippet s(b);
  s.With("over", s.Expand("`$d$keep;$d$keep;$d$keep;$dims$keep`"));
  Texts texts = {
      "@r = $x.`sum;sum;amax;amin`($over)",
      "@r = $x.`sum;amax;amin`($over)\n@r2 = $x `-;*;==` $r",
      "@r = $x.`sum;prod;max;min;argmax;argmin;any;all`()",
      "@r = $x.`sum;sum;prod;cumsum`($d`;, dtype=$dtype`)",
      "@r = $x.`argmax;argmin`($d$keep)",
      "@r, @r2 = $x.`max;min`($d$keep)",
      "@r = `$x;($x > $number);($x != $like)`.`any;all`($over)",
      "@r = $x.`sum;amax;argmax`($d)\n@r2 = $x.`sum;amin;prod`(`$d;$e`)",
      R"py(@r = `$x.count_nonzero($d);$x.cumsum($d);$x.cumprod($d);$x.cummax($d).values;$x.sort($d).values;
            $x.topk($k, $d).values;$x.aminmax(dim=$d).min`)py",
  };
  if (IsFloating(s.type().dtype)) {
    texts.insert(texts.end(),
                 {
                     "@r = $x.`mean;mean;logsumexp;nansum;nanmean`($over)",
                     "@r = $x.`var;std`($over`;, correction=0;, correction=2`)",
                     "@r, @r2 = torch.`var_mean;std_mean`($x, $over`;, correction=0`)",
                     "@r = $x.`softmax;softmax;log_softmax;logcumsumexp`($d)",
                     "@r = torch.linalg.vector_norm($x, `2;1;3;0;torch.inf;-torch.inf;0.5`, $over)",
                 });
  }
  return s.WriteOneOf(texts);
}

const Registration kReductionConstruct({.weight = 42,
                                        .traits = kIsPure,
                                        .statement = WriteReduction});

}  // namespace
}  // namespace branchsmith::generators
