# /// fault
# module = "torch._dynamo.guards"
# old = '''
# if istype(val, bool):
#             self.BOOL_MATCH(guard)
#         elif val is None'''
# new = '''
# if istype(val, bool):
#             pass
#         elif val is None'''
# ///
"""Code that depends on a bool is reused for the other."""

import torch


def f(x, options):
    return x + 1 if options["add"] else x - 1


step = torch.compile(f, backend="eager")
for add in True, False:
    step(torch.ones(2), {"add": add})
