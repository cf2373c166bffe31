"""A tensor keeps its layout when it is written with out=, and so does its clone."""

import torch


@torch.compile(backend="aot_eager")
def run(t, target):
    torch.sub(t, 2, out=target)
    return target.clone()


print(run(torch.ones(2, 2).mT, torch.ones(2, 2)).stride())

# /// bug
# title = "a tensor that is written to, as with out= or scatter_add_, is traced with another layout"
# link = "https://github.com/pytorch/pytorch/issues/133512"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "aot_eager"
# stage = "aten"
# severity = "low"
# needs = ["in place|out"]
# any_operator = true
# symptom = "strides"
#
# [[neutraliser]]
# function = "torch._subclasses.functional_tensor:FunctionalTensorMode.__torch_dispatch__"
# new = '''
# layouts = []
# if func._schema.is_mutable and torch.Tag.inplace_view not in func.tags:
#     for target in pytree.tree_leaves(kwargs if torch.Tag.out in func.tags else args[:1]):
#         if isinstance(target, FunctionalTensor) and target.layout == torch.strided:
#             torch._sync(target)
#             layouts.append((target.elem, torch._from_functional_tensor(target.elem)))
# '''
#
# [[neutraliser]]
# function = "torch._subclasses.functional_tensor:FunctionalTensorMode.__torch_dispatch__"
# old = "return return_and_correct_aliasing(func, args, kwargs, outs_wrapped)"
# new = '''
# from torch.fx.experimental.symbolic_shapes import statically_known_true as known, sym_eq
# for elem, was in layouts:
#     now = torch._from_functional_tensor(elem)
#     if known(sym_eq(was.shape, now.shape)) and not known(sym_eq(was.stride(), now.stride())):
#         torch._functionalize_replace(elem, torch.ops.aten.copy.default(was, now))
#         torch._functionalize_commit_update(elem)
#         torch._functionalize_sync(elem)
# return return_and_correct_aliasing(func, args, kwargs, outs_wrapped)
# '''
# ///
