"""locals() still has a variable after a graph break, although no later line names it."""

import torch


@torch.compile(backend="eager")
def run(count):
    torch._dynamo.graph_break()
    return "count" in locals()


print(run(2))

# /// bug
# title = "locals() loses the variables that no line names after a graph break"
# link = "https://github.com/pytorch/pytorch/issues/178041"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["locals", "graph break"]
# spare = 1
#
# [[neutraliser]]
# function = "torch._dynamo.symbolic_convert:InstructionTranslator.__init__"
# old = "livevars_analysis("
# new = 'None if "locals" in f_code.co_names else livevars_analysis('
#
# [[neutraliser]]
# function = "torch._dynamo.symbolic_convert:InstructionTranslatorBase.prune_dead_locals"
# old = "normalized_reads = set()"
# new = '''
# normalized_reads = set()
# if "locals" in self.f_code.co_names:
#     reads |= {x for x in self.symbolic_locals if not x.startswith("__")}
# '''
#
# [[neutraliser]]
# function = "torch._dynamo.symbolic_convert:InstructionTranslatorBase.create_resume"
# old = "reads = livevars_analysis(self.instructions, resume_inst)"
# new = '''
# reads = livevars_analysis(self.instructions, resume_inst)
# if "locals" in self.f_code.co_names:
#     reads |= {x for x in self.symbolic_locals if not x.startswith("__")}
# '''
# ///
