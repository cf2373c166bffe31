"""Backends that are right except for 1% in one layer, or in one layer's gradient."""

import functools

import torch
from torch._dynamo.backends.registry import lookup_backend

LAYERS = (torch.nn.functional.linear, torch.addmm, torch.conv2d)


def _middle_layer(graph_module):
    layers = [node for node in graph_module.graph.nodes if node.target in LAYERS]
    return layers[len(layers) // 2] if layers else None


def _scale_output(graph_module):
    if layer := _middle_layer(graph_module):
        with graph_module.graph.inserting_after(layer):
            scaled = graph_module.graph.call_function(torch.mul, (layer, 1.01))
        layer.replace_all_uses_with(scaled, lambda user: user is not scaled)


def _scale_weight_gradient(graph_module, error=0.01):
    if layer := _middle_layer(graph_module):
        position = 2 if layer.target is torch.addmm else 1
        weight, graph = layer.args[position], graph_module.graph
        with graph.inserting_before(layer):
            zero = graph.call_function(torch.sub, (weight, graph.call_method("detach", (weight,))))
            same = graph.call_function(torch.add, (weight, zero), {"alpha": error})
        layer.update_arg(position, same)


def _planted(plant, backend):
    def compile_graph(graph_module, inputs):
        # A checkpointed region is a module of its own.
        modules = [
            each for each in graph_module.modules() if isinstance(each, torch.fx.GraphModule)
        ]
        for module in list(filter(_middle_layer, modules))[-1:]:
            plant(module)
            module.recompile()
        graph_module.recompile()
        return lookup_backend(backend)(graph_module, inputs)

    return compile_graph


layer_eager = _planted(_scale_output, "eager")
layer_inductor = _planted(_scale_output, "inductor")
gradient_eager = _planted(_scale_weight_gradient, "eager")
gradient_inductor = _planted(_scale_weight_gradient, "inductor")
# In bfloat16, 1% is within rounding.
gross_gradient_inductor = _planted(functools.partial(_scale_weight_gradient, error=0.5), "inductor")
