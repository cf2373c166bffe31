"""A write to one column of a matrix also changes the column before it."""

import torch


def wrong(graph, inputs):
    def run(column):
        column.as_strided(column.shape, column.stride(), 0).zero_()
        return graph.forward(column)

    return run


torch.compile(lambda column: column.mul_(2).sum(), backend=wrong)(torch.rand(4, 3)[:, 1])
