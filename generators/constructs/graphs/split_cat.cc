// Splits that are put together again, which Inductor removes, and near misses that it must keep.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

void SwitchOnPasses(Builder& b) {
  static constexpr std::array kBefore = {"remove_split_with_size_one_pass",
                                         "merge_getitem_cat_pass",
                                         "merge_splits_pass",
                                         "mutate_cat_pass",
                                         "split_cat_pass",
                                         "unbind_stack_pass",
                                         "split_cat_to_slices_pass",
                                         "unbind_cat_to_view_pass",
                                         "split_stack_to_cats_pass",
                                         "unbind_stack_to_slices_pass",
                                         "move_reshape_out_of_split_stack_pass",
                                         "batch_tanh",
                                         "batch_relu"};
  static constexpr std::array kAfter = {"split_cat_aten_pass", "select_cat_aten_pass",
                                        "move_view_after_cat_aten_pass", "batch_aten_mul",
                                        "batch_aten_tanh"};
  const bool is_before = b.rng().Percent(70);
  Code passes = is_before ? "'normalization_pass'" : "'normalization_aten_pass'";
  for (const char* name :
       is_before ? std::span<const char* const>(kBefore) : std::span<const char* const>(kAfter)) {
    if (b.rng().Percent(60)) passes += fmt::format(", '{}'", name);
  }
  // By default most of them wait for five or ten parts.
  SetOption(b, "_inductor", is_before ? "pre_grad_fusion_options" : "post_grad_fusion_options",
            "dict.fromkeys([" + passes + "], {'threshold_to_cat': 2, 'min_fuse_set_size': 2})");
}

bool WriteSplitCat(Builder& b) {
  GraphSnippet s(b, {.rank = {2, 4}});
  if (b.rng().Percent(35)) SwitchOnPasses(b);
  // Arithmetic on sizes in the program would be taken for operators of its graph.
  const int size = std::stoi(s.Expand("$n"));
  s.With("few", std::min(size, 4)).With("third", size / 3).With("thirds", size / 3 * 3);
  s.With("rest", size - (size / 3 * 2)).With("middle", size - 2);
  s.With("again", s.Expand("`$d;$d;$d;$e`"));
  s.With(
      "parts",
      s.Expand(
          R"py(`$r, $r2, $r3;$r, $r2, $r3;$r, $r2, $r3;$r, $r3, $r2;$r3, $r2, $r;$r2, $r, $r3;$r, $r2;$r2, $r3;$r, $r, $r3;
            torch.tanh($r), torch.tanh($r2), torch.tanh($r3);F.relu($r), F.relu($r2), $r3;$r * $r, $r2 * $r2;
            torch.reshape($r, $r.mT.shape), torch.reshape($r2, $r.mT.shape);$r, $r2, $r3, $r`)py"));
  if (b.rng().Percent(30)) {
    return s.WriteOneOf({
        ("@r = torch.cat([$x, $source], $d)\n@r2, @r3 = $r.split([`$n, "
         "$source.size($d);$source.size($d), $n;1, $r.size($d) - 1`], $again)\n@r4 = $r2 * 2"),
        "@r = torch.cat([$x, $y], 1)\n@r2 = torch.cat([$r, $r[:, `:$k;:$bound;1:$k;:$k:2`]], 1)",
        ("@r = torch.`stack;cat`($x.narrow($d, 0, $few).unbind($d)`;;[::-1];[1:]`, "
         "`$again;0`)"),
        ("@r = torch.stack([part.squeeze($d) for part in $x.narrow($d, 0, $few).split(1, "
         "$d)], $again)`;.tanh()`"),
        "@r = torch.cat($x.split($n, $d), $again) * 2",
    });
  }
  s.WriteOneOf({
      "@r, @r2, @r3 = torch.split($x, [$third, $third, $rest], $d)",
      "@r, @r2, @r3 = $x.split([1, $middle, 1], dim=$d)",
      "@r, @r2, @r3 = $x.narrow($d, 0, $thirds).`chunk(3;split($third`, $d)",
      "@r, @r2, @r3 = torch.unbind($x.narrow($d, 0, 3), $d)",
  });
  return s.WriteOneOf({
      "@r4 = torch.cat([$parts], $again)`; * 2`",
      "@r4 = torch.`cat;stack`([$parts], dim=$again)`;.tanh()`",
      "@r4 = torch.cat([*$r.split(1, $again)[:3], $r2, $r3], $again)",
  });
}

const Registration kSplitCatConstruct({.weight = 18,
                                       .traits = kIsPure,
                                       .statement = WriteSplitCat});

}  // namespace
}  // namespace branchsmith::generators
