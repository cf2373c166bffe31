"""An expanded operand has no say in the layout of a sum, whatever its dtype."""

import torch


@torch.compile(backend="inductor")
def run(bias, x):
    return bias + x


bias = torch.ones(3, 1, dtype=torch.bfloat16).expand(3, 4)
print(run(bias, torch.ones(4, 3, dtype=torch.bfloat16).mT).stride())

# /// bug
# title = "an elementwise operator on 16-bit floats is traced as if an expanded operand were contiguous"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "low"
# needs = ["expand|expand_as|broadcast_to", "float16|bfloat16|half"]
# any_operator = true
# symptom = "strides"
#
# # Widening to float32 makes the operand dense. Where only a layout is worked out, it can be left out.
# [[neutraliser]]
# function = "torch._prims_common:elementwise_dtypes"
# new = '''
# operands = [x for x in _args if isinstance(x, TensorLike) and x.ndim]
# stays_narrow = (
#     {x.dtype for x in operands} in ({torch.float16}, {torch.bfloat16})
#     and all(x.is_meta or isinstance(x, torch._subclasses.FakeTensor) for x in operands)
#     and any(type(s) is int and s == 0 for x in operands if x.layout == torch.strided for s in x.stride())
#     and torch.fx.experimental.proxy_tensor.get_proxy_mode() is None
# )
# get_computation_dtype = (lambda dtype: dtype) if stays_narrow else globals()["get_computation_dtype"]
# '''
#
# # From 2.16 on, these have a kernel for fake tensors in C++, which widens in the same way.
# [[neutraliser]]
# function = "torch._subclasses.fake_tensor:FakeTensorMode._dispatch_impl"
# new = '''
# if str(func) in [f"aten.{op}.Tensor" for op in ("add", "sub", "mul", "div", "le", "eq")]:
#     if all(self.is_our_fake(x) and x.layout == torch.strided and x.ndim for x in args):
#         if {x.dtype for x in args} in ({torch.float16}, {torch.bfloat16}):
#             if any(type(s) is int and s == 0 for x in args for s in x.stride()):
#                 with self:
#                     return getattr(torch._refs, func._opname)(*args, **kwargs)
# '''
# ///
