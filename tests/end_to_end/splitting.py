"""Backends that split or are split, and FX passes."""

import operator

import torch
from torch.fx.passes.split_module import split_module


def splits_out_of_order(graph, _):
    """Its splitter forgets that a write has to come before the reads that follow it."""

    def partition(node):
        return int(str(node.target).endswith("_") or node.target is operator.iadd)

    return split_module(graph, graph, partition).forward


def declines_sin_and_flips_cos(graph, _):
    for node in graph.graph.nodes:
        if node.target == "sin":
            raise NotImplementedError("no sin")
        if node.target == "cos":
            node.target = "cosh"
    graph.recompile()
    return graph.forward


class _Choosy:
    def supports(self, node):
        return node.target != "sin"

    def __call__(self, graph, _):
        assert all(map(self.supports, graph.graph.nodes))
        return graph.forward


choosy = _Choosy()


def drops_clones(graph):
    for node in list(graph.graph.nodes):
        if node.target in ("clone", torch.clone):
            node.replace_all_uses_with(node.args[0])
            graph.graph.erase_node(node)
