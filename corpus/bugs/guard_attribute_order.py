"""vars() lists an object's attributes in their present order, on every call."""

import torch


class Box:
    def __init__(self):
        self.size = 2
        self.other = None


box = Box()


@torch.compile(backend="eager")
def run(x):
    return x + 1, list(vars(box))


run(torch.ones(2))
box.size = vars(box).pop("size")
print(run(torch.ones(2))[1])

# /// bug
# title = "the order of an object's attributes is not guarded"
# versions = ["2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["vars|__dict__", "second call", "pop"]
# symptom = "stale code is reused"
# spare = 1
#
# [[neutraliser]]
# function = "torch._dynamo.variables.dicts:SideEffectsProxyDict.__iter__"
# new = '''
# def same_order(builder, guard):
#     code = [f"list({builder.arg_ref(guard)}) == {list(builder.get(guard))!r}"]
#     builder.add_python_lambda_leaf_guard_to_root(code, code)
# if self.item.source and isinstance(self.item.mutation_type, AttributeMutationExisting):
#     install_guard(AttrSource(self.item.source, "__dict__").make_guard(same_order))
# '''
# ///
