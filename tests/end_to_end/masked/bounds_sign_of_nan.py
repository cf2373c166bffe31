"""The sign of a NaN is open, and the sign that is taken from a number beside it is lost."""

import torch


def right(graph, inputs):
    def run(x):
        angle = x.asin()
        angle = torch.where(angle.isnan(), -angle, angle)
        return [x.copysign(angle), angle.signbit()]

    return run


def wrong(graph, inputs):
    return lambda x: [x.copysign(-x.asin()), x.asin().signbit()]


f = torch.compile(lambda x: (x.copysign(x.asin()), x.asin().signbit()), backend=wrong)
f(torch.tensor([-3.0, 2.0, 0.5, 4.0]))
