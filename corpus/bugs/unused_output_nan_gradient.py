"""An input that only feeds an unused output gets no gradient, even where its derivative is infinite."""

import torch


@torch.compile(backend="aot_eager")
def run(a, b):
    return a.sum(), b.sqrt()


a, b = torch.ones(1, requires_grad=True), torch.zeros(1, requires_grad=True)
run(a, b)[0].backward()
print(b.grad)

# /// bug
# title = "an output that the loss does not use sends NaN to its inputs' gradients"
# link = "https://github.com/pytorch/pytorch/issues/131794"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "aot_eager"
# stage = "aten"
# severity = "high"
# needs = ["backward"]
# error = "nan"
# symptom = "gradient has another type"
#
# [[neutraliser]]
# function = "torch._functorch._aot_autograd.graph_compile:_compute_indices_of_inps_to_detach"
# old = "indices_of_inps_to_detach: list[int] = []"
# new = '''
# # For each gradient, the outputs of the forward pass whose tangents it is computed from.
# written = [fw_metadata.input_info[i] for i in fw_metadata.mutated_inp_runtime_indices]
# kinds = ("non_alias", "unsafe_view_alias", "custom_function_view")
# mask = [x.mutates_data and x.requires_grad for x in written]
# mask += [x.output_type.name in kinds and x.requires_grad_for_backward for x in fw_metadata.output_info]
# places = [i for i, x in enumerate(mask + [True] * fw_metadata.num_intermediate_bases) if x]
# sources = {}
# for x in bw_module.graph.nodes:
#     sources[x] = set().union(*(sources[y] for y in x.all_input_nodes))
#     if x.op == "placeholder" and x.name.startswith("tangents_") and x.name[9:].isdigit():
#         sources[x] = {places[int(x.name[9:]) - 1]}
# if len(places) > 1:
#     fw_metadata.gradient_sources = [sources.get(x) for x in bw_module.graph.output_node().args[0]]
# indices_of_inps_to_detach: list[int] = []
# '''
#
# [[neutraliser]]
# function = "torch._functorch._aot_autograd.runtime_wrappers:_AOTDispatchAutogradFunctionFactory.build"
# old = "ctx._materialize_non_diff_grads = False"
# new = '''
# ctx._materialize_non_diff_grads = False
# if hasattr(fw_metadata, "gradient_sources"):
#     used = ctx.used_outputs = []
#     ctx.register_prehook(lambda grads: used.append({i for i, x in enumerate(grads) if x is not None}))
# '''
#
# [[neutraliser]]
# function = "torch._functorch._aot_autograd.runtime_wrappers:_AOTDispatchAutogradFunctionFactory.build"
# old = "return CompiledFunction._bwd_fn("
# new = '''
# def without_unused(gradients):
#     if not getattr(ctx, "used_outputs", None):
#         return gradients
#     pairs = zip(gradients, fw_metadata.gradient_sources)
#     return tuple(None if x and not x & ctx.used_outputs[-1] else g for g, x in pairs)
# return (lambda *xs: without_unused(CompiledFunction._bwd_fn(*xs)))(
# '''
# ///
