"""A class's __dict__ must hold what has just been assigned to the class."""

import torch


class Settings:
    gain = 2


@torch.compile(backend="eager")
def run(t):
    Settings.gain = 4
    return t + Settings.__dict__["gain"]


print(run(torch.zeros(1)).tolist())

# /// bug
# title = "an assignment to a class is not seen in its __dict__"
# versions = ["2.14", "2.16"]
# stage = "capture"
# needs = ["class", "setattr", "__dict__|vars", "getitem|get|in"]
# symptom = "result has another value"
# unless = ["second call"]
# spare = 0
# ///
