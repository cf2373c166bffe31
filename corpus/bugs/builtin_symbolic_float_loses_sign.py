"""-0.0 keeps its sign after the argument has had another value."""

import math

import torch


@torch.compile(backend="eager")
def run(x, scale):
    return x * math.copysign(2, scale)


run(torch.ones(2), 1.5)
print(run(torch.ones(2), -0.0).tolist())

# /// bug
# title = "-0.0 is taken for 0.0 once a float has become symbolic"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "high"
# needs = ["negative zero", "second call"]
# symptom = "has another value"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.builder:VariableBuilder.wrap_symfloat"
# old = "wrapped_value = torch.tensor(value, dtype=torch.float64)"
# new = '''
# def same_sign(builder, guard):
#     builder.get_guard_manager(guard).add_lambda_guard(
#         lambda given: (repr(given) == "-0.0") == (repr(value) == "-0.0"),
#         [f"the sign of {guard.name}"],
#         guard.user_stack,
#     )
# if value == 0:
#     self.install_guards(same_sign)
# if repr(value) == "-0.0":
#     self.install_guards(GuardBuilder.CONSTANT_MATCH)
#     return ConstantVariable.create(value=value, source=self.source)
# wrapped_value = torch.tensor(value, dtype=torch.float64)
# '''
# ///
