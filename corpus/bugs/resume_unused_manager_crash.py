"""A context manager may be used on only one side of a branch on a tensor."""

import torch


@torch.compile(backend="eager")
def run(x):
    manager = torch.inference_mode()
    if x.sum() > 0:
        return x
    with manager:
        return x + 1


print(run(torch.ones(2)).tolist())

# /// bug
# title = "a branch on a tensor fails to compile if only one side uses a context manager from before it"
# versions = ["2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "loud"
# needs = ["with", "graph break"]
# error = "resume function prologue"
#
# [[neutraliser]]
# function = "torch._dynamo.symbolic_convert:InstructionTranslatorBase.create_resume"
# old = "tuple(meta.locals_ctx_args),"
# new = "tuple(x for x in meta.locals_ctx_args if x[0] in argnames),"
# ///
