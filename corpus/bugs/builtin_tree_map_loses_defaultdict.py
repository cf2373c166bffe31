"""tree_map of a defaultdict gives a defaultdict with the same factory."""

import collections

import torch
from torch.utils import _pytree as pytree


@torch.compile(backend="eager")
def run(groups):
    return pytree.tree_map(lambda t: t + 1, groups)


print(run(collections.defaultdict(list, a=torch.ones(1))))

# /// bug
# title = "tree_map turns a defaultdict from outside into a plain dict"
# versions = ["2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["defaultdict", "tree_map"]
# symptom = "another type"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.dicts:ConstDictVariable.reconstruct"
# new = '''
# if type(self) is variables.DefaultDictVariable and self.source is None:
#     if not self._contains_self_reference():
#         codegen.add_push_null(lambda: codegen.load_import_from("collections", "defaultdict"))
#         codegen(self.default_factory)
#         self.reconstruct_kvs_into_new_dict(codegen)
#         codegen.extend_output(create_call_function(2, False))
#         return
# '''
# ///
