"""-0.0 is another argument than 0.0."""

import torch


@torch.compile(backend="eager")
def run(number):
    return torch.as_tensor(number)


print(run(0.0), run(-0.0))

# /// bug
# title = "the sign of a zero argument is not guarded"
# link = "https://github.com/pytorch/pytorch/pull/192604"
# versions = ["2.7", "2.8", "2.11", "2.14"]
# stage = "capture"
# severity = "medium"
# needs = ["negative zero"]
# symptom = "stale code is reused"
# spare = 1
#
# [[neutraliser]]
# function = "torch._dynamo.guards:GuardBuilder.EQUALS_MATCH"
# new = '''
# number = self.get(guard)
# if type(number) in (float, complex) and number == 0:
#     self.get_guard_manager(guard).add_lambda_guard(
#         lambda given, text=repr(number): repr(given) == text,
#         get_verbose_code_parts(f"repr({guard.name}) == '{number!r}'", guard),
#         guard.user_stack,
#     )
# '''
# ///
