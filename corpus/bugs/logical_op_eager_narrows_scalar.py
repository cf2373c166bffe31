"""A scalar tensor has the same truth in a logical operator, whether it is compiled or not."""

import torch


@torch.compile(backend="inductor")
def run(flags, count):
    return torch.logical_xor(flags, count)


print(run(torch.tensor([0, 1], dtype=torch.uint8), torch.tensor(256)).tolist())

# /// bug
# title = "eager's logical operators cast a scalar tensor to the other operand's dtype, so that 256 is false beside bytes, and Inductor's do not"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["logical_xor|logical_and|logical_or"]
# symptom = "another value"
#
# [[neutraliser]]
# function = "torch._inductor.lowering:transform_args"
# new = '''
# if convert_input_to_bool and len(args) == 2 and all(isinstance(x, TensorBox) for x in args):
#     if sum(not x.get_size() for x in args) == 1:
#         common = get_promoted_dtype(*args, type_promotion_kind=ELEMENTWISE_TYPE_PROMOTION_KIND.NO_OPMATH)
#         args = [x if x.get_size() else to_dtype(x, common) for x in args]
# '''
# ///
