"""A floor division of floats must not round its quotient up to a whole number first."""
import torch

def bucket(values, width):
    return values // width

values, width = torch.tensor([0.5, 1.0, 1.25]), torch.full((3,), 0.1)
print(torch.compile(bucket, backend="inductor")(values, width).tolist())

# /// bug
# title = "floor division of floats is one too high when the quotient is just below a whole number"
# link = "https://github.com/pytorch/pytorch/issues/197895"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["div|floor_divide", "rounding_mode|floor_divide"]
# unless = ["int8", "int16", "int32", "int64", "uint8"]
# symptom = "has another value"
#
# [[neutraliser]]
# function = "torch._inductor.lowering:_floor_div_floating"
# old = "result = ops.floor(quotient)"
# new = '''
# result = ops.floor(quotient)
# rest = ops.fmod(a, b)
# whole = ops.round(ops.div_rn(ops.sub(a, rest), b))
# whole = ops.where(ops.logical_and(ops.ne(rest, zero), ops.ne(ops.lt(rest, zero), ops.lt(b, zero))), ops.add(whole, neg_one), whole)
# result = ops.where(ops.lt(whole, result), whole, result)
# '''
# ///
