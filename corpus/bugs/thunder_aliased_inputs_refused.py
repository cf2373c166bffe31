"""An argument can be written to while another is one of its columns. Needs `--backend thunder`."""

import torch


@torch.compile(backend="eager")
def run(matrix, column):
    out = column + 1
    matrix.add_(1)
    return out


matrix = torch.ones(2, 2)
print(run(matrix, matrix[:, :1]).tolist())

# /// bug
# title = "with an in-place operator, an input that is part of another fails to compile"
# link = "https://github.com/Lightning-AI/lightning-thunder/issues/1237"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "thunder"
# stage = "backend"
# severity = "loud"
# error = "Attempting to reshape a.shape="
# same_cause_as = "thunder_aliased_inputs_confused"
# ///
