// Documented settings of Inductor and AOTAutograd, none of which may change what a program
// computes.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

// The programs on which an option has an effect.
enum class Scope : std::uint8_t { kAll, kTraining, kInference, kBlocks };

struct Option {
  int weight;
  std::string_view package;
  std::string_view name;
  std::string_view values;
  Scope scope = Scope::kAll;
};

constexpr auto kOptions = std::to_array<Option>({
    {40, "_functorch", "activation_memory_budget", "`0.0;0.3;0.6`", Scope::kTraining},
    {15, "_functorch", "aggressive_recomputation", "True", Scope::kTraining},
    {10, "_functorch", "recompute_views", "True", Scope::kTraining},
    {10, "_functorch", "cse", "False", Scope::kTraining},
    {20, "_inductor", "aggressive_fusion", "True"},
    {15, "_inductor", "max_fusion_size", "`1;2;3`"},
    {15, "_inductor", "unroll_reductions_threshold", "`1;20`"},
    {15, "_inductor", "realize_opcount_threshold", "`1;3`"},
    {10, "_inductor", "realize_reads_threshold", "1"},
    {10, "_inductor", "inplace_buffers", "False"},
    {10, "_inductor", "memory_planning", "True", Scope::kInference},
    {10, "_inductor", "pattern_matcher", "False"},
    {10, "_inductor", "loop_ordering_after_fusion", "`True;False`"},
    {10, "_inductor", "pick_loop_orders", "False"},
    {10, "_inductor", "force_pointwise_cat", "True"},
    {10, "_inductor", "force_layout_optimization", "True"},
    {10, "_inductor", "emulate_precision_casts", "True"},
    {10, "_inductor", "permute_fusion", "True", Scope::kBlocks},
    {10, "_inductor", "coordinate_descent_tuning", "True", Scope::kBlocks},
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

bool IsIn(Scope scope, Builder& b) {
  if (scope == Scope::kBlocks) return b.policy().has_blocks;
  return scope == Scope::kAll || b.program().has_backward == (scope == Scope::kTraining);
}

bool FinishCompilerOptions(Builder& b) {
  std::vector<int> weights;
  weights.reserve(kOptions.size());
  for (const Option& option : kOptions)
    weights.push_back(IsIn(option.scope, b) ? option.weight : 0);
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
