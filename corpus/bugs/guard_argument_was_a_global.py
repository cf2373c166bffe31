"""An argument that was a global tensor on the first call can be another tensor on the second."""

import torch

bias = torch.ones(2)


@torch.compile(backend="eager")
def run(x):
    return x * 2 + bias


run(bias)
print(run(torch.zeros(2)).tolist())

# /// bug
# title = "an argument and a global that were one object are not guarded against being two"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["second call"]
# unless = ["class", "closure", "dict", "getattr", "gradient", "list", "negative zero", "Random", "seed"]
# symptom = "stale code is reused: result has another value"
# spare = 0
#
# [[neutraliser]]
# function = "torch._dynamo.guards:make_dupe_guard"
# old = "if ser_source_is_local == source_is_local:"
# new = '''
# def still_one(builder, guard):
#     code = [f"{builder.arg_ref(guard)} is {builder.arg_ref(dupe_source.name)}"]
#     builder.add_python_lambda_leaf_guard_to_root(code, code)
# if ser_source_is_local != source_is_local:
#     from torch._dynamo.source import is_from_global_source
#     if is_from_global_source(obj_source if ser_source_is_local else dupe_source):
#         return still_one
# if ser_source_is_local == source_is_local:
# '''
# ///
