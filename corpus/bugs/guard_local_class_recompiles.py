"""A function that defines a class is not compiled again for the same call."""

import torch


@torch.compile(backend="eager")
def run(x):
    class Doubler:
        def apply(self, t):
            return t * 2

    return Doubler().apply(x)


x = torch.ones(2)
print(run(x), run(x))

# /// bug
# title = "a class that is defined in the function recompiles it on every call"
# versions = ["2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "low"
# needs = ["local class", "graph break"]
# symptom = "an identical call recompiles"
# spare = 0
#
# [[neutraliser]]
# function = "torch._dynamo.convert_frame:ConvertFrameAssert.__call__"
# old = "input_codes.add(code)"
# new = '''
# input_codes.add(code)
# # Code that was compiled for an earlier copy of a local class can never be used again.
# for held in frame.f_locals.values() if cache_entries else ():
#     kind = held if issubclass(type(held), type) else type(held)
#     if "<locals>" in kind.__qualname__:
#         texts = [x for entry in cache_entries for x in entry.guard_manager.code_parts]
#         texts = [x for x in texts if f"{kind.__qualname__}'" in x]
#         dead = any(hasattr(x.guard_manager, "invalidation_reason") for x in cache_entries)
#         if (texts or dead) and not any(str(id(kind)) in x for x in texts):
#             return ConvertFrameReturn(apply_to_code=False, skip_reason="a new local class")
# '''
# ///
