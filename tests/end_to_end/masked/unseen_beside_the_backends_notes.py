"""A wrong attribute in the second graph, on the object on which the backend keeps its notes."""

import time

import torch


class Engine:
    def __init__(self, error):
        self.error, self.compilations, self.seconds = error, 0, 0.0
        self.graphs, self.log, self.sizes, self.last = [], [], {}, None
        self.step = torch.compile(self.step, backend=self.backend, dynamic=False)

    def backend(self, graph, inputs):
        self.compilations += 1
        self.seconds += time.process_time()
        self.graphs.append(graph)
        self.sizes[self.compilations] = len(graph.graph.nodes)
        self.last, self.inputs = graph, inputs
        self.log.append("compiled")
        error = self.error * (self.compilations - 1)
        return lambda *args: tuple(y + error for y in graph.forward(*args))

    def step(self, x):
        self.total = x.sum()


engine = Engine(error=1)
for size in 2, 2, 3:
    engine.step(torch.ones(size))
    engine.log.append(size)
