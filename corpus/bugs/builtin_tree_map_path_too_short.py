"""tree_map_with_path gives the whole path to a leaf inside a deque."""

from collections import deque

import torch
from torch.utils import _pytree as pytree


@torch.compile(backend="eager")
def run(t):
    depths = pytree.tree_map_with_path(lambda path, _: len(path), {"a": deque([0])})
    return t + depths["a"][0]


print(run(torch.zeros(1)).tolist())

# /// bug
# title = "tree_map_with_path leaves keys out of the path below a deque or a registered node"
# versions = ["2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["tree_map_with_path", "deque|register_pytree_node"]
#
# [[neutraliser]]
# function = "torch._dynamo.variables.base:VariableTracker._tree_map_with_path_fallback"
# new = '''
# def with_whole_path(path, *leaves, given=map_fn):
#     keys = [VariableTracker.build(tx, k) for k in keypath] + path.unpack_var_sequence(tx)
#     return given.call_function(tx, [variables.TupleVariable(keys), *leaves], {})
# if keypath:
#     map_fn = variables.LambdaVariable(with_whole_path)
# '''
# ///
