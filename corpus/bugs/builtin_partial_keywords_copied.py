"""A partial object's keywords are the dict that it calls with."""

import functools

import torch


@torch.compile(backend="eager")
def run(x):
    add = functools.partial(torch.add, alpha=1)
    add.keywords["alpha"] = 3
    return add(x, x)


print(run(torch.ones(2)).tolist())

# /// bug
# title = "the keywords of a new functools.partial are a copy"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["partial", "keywords"]
#
# [[neutraliser]]
# function = "torch._dynamo.variables.functions:FunctoolsPartialVariable._get_keywords"
# old = "return variables.ConstDictVariable(items, source=source)"
# new = '''
# if source:
#     return VariableTracker.build(tx, tx.output.resolve_source_value(source), source)
# table = variables.ConstDictVariable(items, mutation_type=ValueMutationNew())
# return vars(tx.output).setdefault("keyword_tables", {}).setdefault(self, table)
# '''
#
# [[neutraliser]]
# function = "torch._dynamo.variables.functions:FunctoolsPartialVariable.call_function"
# new = '''
# table = vars(tx.output).get("keyword_tables", {}).get(self)
# if self.source:
#     real = tx.output.resolve_source_value(self.source).keywords
#     table = tx.output.side_effects.id_to_variable.get(id(real))
# if table is not None:
#     self.keywords = table.keys_as_python_constant()
# '''
#
# [[neutraliser]]
# function = "torch._dynamo.variables.functions:FunctoolsPartialVariable.reconstruct"
# new = '''
# if table := vars(codegen.tx.output).get("keyword_tables", {}).get(self):
#     self.keywords = table.keys_as_python_constant()
# '''
#
# [[neutraliser]]
# function = "torch._dynamo.variables.dicts:ConstDictVariable.reconstruct"
# new = '''
# for owner, table in vars(codegen.tx.output).get("keyword_tables", {}).items():
#     if table is self:
#         codegen(owner)
#         return codegen.load_attr("keywords")
# '''
# ///
