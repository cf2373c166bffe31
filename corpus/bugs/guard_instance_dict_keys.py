"""vars() of an object has the attributes that it has at this call."""

import torch


class Box:
    pass


@torch.compile(backend="eager")
def run(x, box):
    return x + 1, vars(box).get("size")


box = Box()
run(torch.ones(2), box)
box.size = 5
print(run(torch.ones(2), box)[1])

# /// bug
# title = "which keys an object's __dict__ has is not guarded"
# versions = ["2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["vars|__dict__", "second call"]
# symptom = "stale code is reused"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.dicts:DunderDictVariable.install_dict_contains_guard"
# new = '''
# asked = locals().get("args") or locals()["key"]
# asked = asked[0] if isinstance(asked, (list, tuple)) else asked.vt
# if self.source and asked.is_python_constant():
#     key = asked.as_python_constant()
#     def same_answer(builder, guard):
#         test = "in" if key in builder.get(guard) else "not in"
#         code = [f"{key!r} {test} {builder.arg_ref(guard)}"]
#         builder.add_python_lambda_leaf_guard_to_root(code, code)
#     if type(key) is str and isinstance(self.items.item.mutation_type, AttributeMutationExisting):
#         if key not in self.items.side_effects_table():
#             install_guard(self.source.make_guard(same_answer))
# '''
#
# [[neutraliser]]
# function = "torch._dynamo.variables.dicts:DunderDictVariable.call_method"
# new = '''
# if name in ("setdefault", "pop") and args and type(self).__name__ == "DunderDictVariable":
#     self.install_dict_contains_guard(tx, args)
# '''
# ///
