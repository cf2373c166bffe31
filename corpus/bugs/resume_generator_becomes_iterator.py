"""A generator is still a generator after a graph break."""

import torch


def numbers():
    yield 1


@torch.compile(backend="eager")
def run(x):
    running = numbers()
    torch._dynamo.graph_break()
    running.close()
    return x + 1


print(run(torch.ones(2)).tolist())

# /// bug
# title = "a generator loses close, send and throw at a graph break"
# link = "https://github.com/pytorch/pytorch/issues/198190"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "loud"
# needs = ["yield", "close|send|throw", "graph break"]
# error = "'tuple_iterator' object has no attribute"
# symptom = "raises AttributeError|has another value"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.functions:LocalGeneratorObjectVariable.reconstruct"
# new = '''
# frames = codegen.tx.output.root_tx, codegen.tx.output.current_tx
# if any({"close", "send", "throw"} & set(x.f_code.co_names) for x in frames):
#     unimplemented(gb_type="Generator that is steered later", context="", explanation="", hints=[])
# '''
# ///
