"""Code under dont_skip_tracing may call a builtin that Dynamo cannot trace."""

import warnings

import torch


@torch.compile(backend="eager")
def run(x):
    with torch._dynamo.dont_skip_tracing():
        warnings.warn("note")
    return x + 1


print(run(torch.ones(2)).tolist())

# /// bug
# title = "a builtin under dont_skip_tracing fails an assertion"
# versions = ["2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "loud"
# error = "getfile returned None for"
#
# [[neutraliser]]
# function = "torch._dynamo.trace_rules:lookup_inner"
# old = "and result is SkipFunctionVariable"
# new = "and result is SkipFunctionVariable and (filename or getfile(obj))"
# ///
