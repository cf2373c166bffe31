"""addcmul_ of integers is exact."""

import torch


@torch.compile(backend="inductor")
def run(total, price, count):
    total.addcmul_(price, count, value=2)


total = torch.tensor([100_000_001, 200_000_003])
run(total, torch.tensor([3, 5]), torch.tensor([7, 1]))
print(total.tolist())

# /// bug
# title = "addcmul_ with a value computes integers in float32"
# versions = ["2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["addcmul"]
# symptom = "another value"
#
# [[neutraliser]]
# function = "torch._inductor.graph:GraphLowering.call_function"
# new = '''
# if str(target) == "prims.fma.default":
#     if torch._prims_common.is_integer_dtype(self.current_node.meta["val"].dtype):
#         product = lowerings[torch.ops.aten.mul.Tensor](*args[:2])
#         return lowerings[torch.ops.aten.add.Tensor](product, args[2])
# '''
# ///
