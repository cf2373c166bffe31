"""After a graph break, locals() has only the function's own variables."""

import torch


@torch.compile(backend="eager")
def run(x):
    torch._dynamo.graph_break()
    x = x + 1
    return x, sorted(locals())


print(run(torch.ones(2))[1])

# /// bug
# title = "locals() and vars() show Dynamo's own variables after a graph break"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["locals|vars", "graph break", "sorted|list|len|keys"]
# symptom = "other members|another length"
# spare = 1
#
# [[neutraliser]]
# function = "torch._dynamo.resume_execution:ContinueExecutionCache.generate"
# old = "prefix.append(create_jump_absolute(target))"
# new = '''
# if {"locals", "vars"} & set(code.co_names):
#     for name in [*args[2 if nested_code_objs else 0 : 2 + nstack], IS_TRACING_RESUME_PROLOGUE_VARNAME]:
#         prefix.append(create_instruction("DELETE_FAST", argval=name))
# prefix.append(create_jump_absolute(target))
# '''
#
# [[neutraliser]]
# function = "torch._dynamo.variables.builtin:BuiltinVariable._call_frame_locals_snapshot"
# old = "frame_locals = {}"
# new = '''
# internal = ("___stack", "__nested_", "__is_tracing_resume_prologue")
# frame_local_names = {x for x in frame_local_names if not x.startswith(internal)}
# frame_locals = {}
# '''
# ///
