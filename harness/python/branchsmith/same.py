"""assert_same: checks one function from a test."""

import base64
import io
import sys
import tempfile
from pathlib import Path
from typing import Any

from branchsmith import driver

# The script holds its data, so that a reproducer made from it outlives the temporary folder.
_SCRIPT = """\
import base64, io, sys
import torch

sys.path += {search_path!r}
saved = io.BytesIO(base64.b64decode({payload!r}))
function, calls, options = torch.load(saved, weights_only=False)
compiled = torch.compile(function, **options)
for args, kwargs in calls:
    result = compiled(*args, **kwargs)
    outputs = torch.utils._pytree.tree_leaves(result)
    outputs = [x for x in outputs if isinstance(x, torch.Tensor) and x.grad_fn is not None]
    if outputs:
        torch.autograd.backward(outputs, [torch.randn_like(x) for x in outputs])
"""


class Call:
    """The arguments of one call, for when it has keywords."""

    def __init__(self, /, *args: Any, **kwargs: Any) -> None:
        self.args, self.kwargs = args, kwargs


def assert_same(function: Any, *calls: Any, explore: bool = False, **options: Any) -> None:
    """Raises AssertionError unless `function` does the same compiled as it does eagerly.

    Each call is a tuple of arguments, a `Call`, or a lone argument. They run in order on copies, in
    another process, and each result that has a gradient gets a backward pass. `options` go to
    torch.compile. A comparison that could not be made raises too.
    """
    __tracebackhide__ = True
    import cloudpickle
    import torch

    if not calls:
        raise TypeError("assert_same needs at least one call; () is a call without arguments")
    tuples = (call if isinstance(call, tuple | Call) else (call,) for call in calls)
    arguments = [(x.args, x.kwargs) if isinstance(x, Call) else (x, {}) for x in tuples]
    saved = io.BytesIO()
    torch.save((function, arguments, options), saved, pickle_module=cloudpickle, pickle_protocol=4)
    payload = base64.b64encode(saved.getvalue()).decode()
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "assert_same.py")
        script.write_text(_SCRIPT.format(search_path=sys.path, payload=payload), encoding="utf-8")
        (case,) = driver.check([script], None, explore)
    if case["verdict"] != "agree":
        name = getattr(function, "__qualname__", type(function).__qualname__)
        raise AssertionError(case["text"].replace(str(script), name))
