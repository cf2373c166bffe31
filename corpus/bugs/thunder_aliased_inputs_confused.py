"""Two rows of one matrix are different arguments. Needs `--backend thunder`."""

import torch


@torch.compile(backend="eager")
def run(first, second):
    first.add_(second)


matrix = torch.arange(4.0).reshape(2, 2)
run(matrix[0], matrix[1])
print(matrix.tolist())

# /// bug
# title = "with an in-place operator, inputs that share storage are taken for one tensor"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "thunder"
# stage = "backend"
# severity = "high"
# needs = ["narrow|getitem|unsqueeze|squeeze|view|reshape|transpose|t|T|mT|permute|movedim|select|diagonal|flatten", "in place"]
# any_operator = true
# symptom = "argument has another value|result has another value"
#
# [[neutraliser]]
# function = "thunder:jit"
# old = "if data_ptr not in"
# new = '''
# if data_ptr:
#     data_ptr = (t.data_ptr(), t.numel() if t.is_contiguous() else (t.shape, t.stride()))
# if data_ptr not in
# '''
# ///
