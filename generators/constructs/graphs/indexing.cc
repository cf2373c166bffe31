// Reads and writes at indices that are data: negative ones, repeated ones and both ends.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool WriteIndexing(Builder& b) {
  return GraphSnippet(b).WriteOneOf({
      "@r = $x[$at`$signed;$signed;$index;$signed.int();$index - $n;$index // 2`]`; * 2`",
      ("@r = $x.`index_select($d, $index);gather($d, $gather);gather($d, "
       "$gather);take_along_dim($gather, $d);take($signed)`"),
      "@r = $x.movedim(($d, $e), (0, -1))[$signed, ..., `0;-1;$index * 0`]",
      ("@r = $x.`scatter_add($d, $gather, $source);scatter($d, $gather, $number);scatter($d, "
       "$gather, $source)`"),
      R"py(@r = $x.scatter_reduce($d, $gather, $source, "`sum;prod;mean;amax;amin`"`;, include_self=False`))py",
      R"py(@r = $x.`index_add($d, $index, $source);index_add($d, $index, $source, alpha=$number);
            index_copy($d, $distinct, $source);index_fill($d, $signed, $number)`)py",
      "@r = $x.movedim($d, 0).index_put(($signed,), $source.movedim($d, 0), accumulate=True)",
      "@r = $x`.clone(); * 2`\n$r[$at`$distinct;$distinct - $n`] `=;+=` `$source;$number`",
      "@r = $x.clone()\n$r[$x > $number] `=;+=` $number",
      ("@r = F.embedding($index, $x.movedim($d, 0).reshape($n, -1)`;, padding_idx=0;, "
       "padding_idx=-1;, scale_grad_by_freq=True`)"),
      ("@r = `F.one_hot($index, $n);torch.bucketize($x, $row.sort().values);torch.bucketize($x, "
       "$row.sort().values, right=True)`"),
  });
}

const Registration kIndexingConstruct({.weight = 22,
                                       .traits = kIsPure,
                                       .statement = WriteIndexing});

}  // namespace
}  // namespace branchsmith::generators
