"""A comprehension can have a filter inside two with blocks."""

import torch


@torch.compile(backend="eager")
def run(t):
    with torch.no_grad():
        with torch.no_grad():
            return t + 1, [n for n in [0] if n]


print(run(torch.zeros(1))[1])

# /// bug
# title = "a comprehension whose filter rejects an item fails to compile inside two with blocks"
# versions = ["2.7", "2.8", "2.11", "2.14"]
# oldest_python = "3.13"
# stage = "capture"
# severity = "loud"
# error = "expected len(self.block_stack) == 1"
#
# [[neutraliser]]
# function = "torch._dynamo.symbolic_convert:InstructionTranslatorBase.update_block_stack"
# new = '''
# if not inst.exn_tab_entry and inst.opname.startswith("POP_JUMP_IF"):
#     if len(self.block_stack) > 1 and self.next_instruction.opname == "JUMP_BACKWARD":
#         return
# '''
# ///
