"""An attribute that a subclass is given hides that of its base from the next call on."""

import torch


class Settings:
    gain = 4


class Derived(Settings):
    pass


@torch.compile(backend="eager")
def run(x, settings):
    return x * settings.gain


run(torch.ones(2), Derived())
Derived.gain = 5
print(run(torch.ones(2), Derived()).tolist())

# /// bug
# title = "an inherited attribute is not guarded against being hidden in the object's own class"
# versions = ["2.11", "2.14"]
# stage = "capture"
# severity = "medium"
# needs = ["class", "subclass", "setattr", "second call"]
# symptom = "stale code is reused"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.user_defined:UserDefinedObjectVariable.get_source_by_walking_mro"
# new = '''
# own = type(self.value)
# if self.cls_source and name not in vars(own) and own.__module__.partition(".")[0] != "torch":
#     lacks = functools.partial(GuardBuilder.DICT_NOT_CONTAINS, key=name)
#     install_guard(TypeDictSource(self.cls_source).make_guard(lacks))
# '''
# ///
