// Dynamo's optional ways of tracing, which must not change what a program means.
#include "generators/constructs/prelude.h"

namespace branchsmith::generators {
namespace {

bool SetUpCompilerSwitches(Builder& b) {
  const Code switches =
      Choose(b.rng(),
             "`nested_graph_breaks=True;nested_graph_breaks=True;compiled_autograd=True;trace_"
             "autograd_ops=True;use_graph_deduplication=True;specialize_float=True;assume_static_"
             "by_default=False;automatic_dynamic_shapes=False;allow_unspec_int_on_nn_module=True;"
             "use_recursive_dict_tags_for_guards=True;graph_break_on_nn_param_ctor=False;enable_"
             "trace_load_build_class=True;capture_profiler_record_function=True`");
  // Deduplication adds invoke_subgraph to the graph, which a limited backend may not support.
  if (switches.starts_with("use_graph_dedup") && !b.policy().support.operators.empty())
    return false;
  b.program().contexts.push_back("torch._dynamo.config.patch(" + switches + ")");
  return true;
}

const Registration kCompilerSwitchesConstruct({.weight = 9, .set_up = SetUpCompilerSwitches});

}  // namespace
}  // namespace branchsmith::generators
