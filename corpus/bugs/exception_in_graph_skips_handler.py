"""A failed factorisation is caught by the function's own handler."""

import torch


@torch.compile(backend="eager")
def run(matrix):
    try:
        return torch.linalg.cholesky(matrix)
    except torch.linalg.LinAlgError:
        return matrix + 1


print(run(torch.zeros(1, 1)).tolist())

# /// bug
# title = "an error that an operator raises at run time skips the function's own handler"
# link = "https://github.com/pytorch/torchdynamo/issues/318"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# needs = ["except", "cholesky|gather|index_select|take|inv"]
# error = "The factorization could not be completed"
# other_errors = ["is out of bounds for", "is singular"]
# symptom = "raises _LinAlgError|raises RuntimeError|raises IndexError"
# ///
