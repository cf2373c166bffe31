// Documented settings of Inductor and AOTAutograd, none of which may change what a program
// computes.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

struct Option {
  int weight;
  std::string_view package;
  std::string_view name;
  std::string_view values;
};

constexpr auto kOptions = std::to_array<Option>({
    {40, "_functorch", "activation_memory_budget", "`0.0;0.3;0.6`"},
    {15, "_functorch", "aggressive_recomputation", "True"},
    {10, "_functorch", "recompute_views", "True"},
    {10, "_functorch", "cse", "False"},
    {20, "_inductor", "aggressive_fusion", "True"},
    {15, "_inductor", "max_fusion_size", "`1;2;3`"},
    {15, "_inductor", "unroll_reductions_threshold", "`1;20`"},
    {15, "_inductor", "realize_opcount_threshold", "`1;3`"},
    {10, "_inductor", "realize_reads_threshold", "1"},
    {10, "_inductor", "inplace_buffers", "False"},
    {10, "_inductor", "memory_planning", "True"},
    {10, "_inductor", "pattern_matcher", "False"},
    {10, "_inductor", "loop_ordering_after_fusion", "`True;False`"},
    {10, "_inductor", "pick_loop_orders", "False"},
    {10, "_inductor", "force_pointwise_cat", "True"},
    {10, "_inductor", "force_layout_optimization", "True"},
    {10, "_inductor", "emulate_precision_casts", "True"},
    {10, "_inductor", "permute_fusion", "True"},
    {10, "_inductor", "coordinate_descent_tuning", "True"},
    {45, "_inductor", "cpp.threads", "`2;3`"},
    {10, "_inductor", "cpp.dynamic_threads", "True"},
    {10, "_inductor", "cpp.enable_tiling_heuristics", "False"},
    {10, "_inductor", "cpp.enable_loop_tail_vec", "False"},
    {10, "_inductor", "cpp.max_horizontal_fusion_size", "1"},
    {10, "_inductor", "cpp.fallback_scatter_reduce_sum", "False"},
    // These take as long to build as five and twenty other programs.
    {3, "_inductor", "cpp.simdlen", "`1;256`"},
    {1, "_inductor", "cpp_wrapper", "True"},
});

bool HasNoEffect(const Option& option, Builder& b) {
  if (option.name == "permute_fusion" || option.name == "coordinate_descent_tuning")
    return !b.policy().has_blocks;
  if (option.name == "memory_planning") return b.program().has_backward;
  return option.package == "_functorch" && !b.program().has_backward;
}

bool FinishCompilerOptions(Builder& b) {
  std::vector<int> weights;
  weights.reserve(kOptions.size());
  for (const Option& option : kOptions)
    weights.push_back(HasNoEffect(option, b) ? 0 : option.weight);
  bool has_set = false;
  for (int left = b.rng().Within({1, 3}); left > 0; --left) {
    const Option& option = kOptions.at(b.rng().Weighted(weights));
    if (!SetOption(b, option.package, option.name, Choose(b.rng(), option.values))) continue;
    has_set = true;
    // Small tensors are not shared among threads otherwise.
    if (option.name.ends_with("threads")) SetOption(b, "_inductor", "cpp.min_chunk_size", "1");
  }
  return has_set && b.LearnTypes();
}

const Registration kCompilerOptionsConstruct({.weight = 20, .finish = FinishCompilerOptions});

}  // namespace
}  // namespace branchsmith::generators
