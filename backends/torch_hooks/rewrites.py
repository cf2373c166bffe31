"""Reads the functions from which Inductor traces its attention rewrites, as Python with holes."""

import ast
import contextlib
import importlib
import inspect
from collections.abc import Iterator
from typing import Any

from branchsmith.backends.torch_hooks.opinfo import Record, name_of


def entries() -> Iterator[Record]:
    attention = importlib.import_module("torch._inductor.fx_passes.fuse_attention")
    seen = set()
    # Older versions take no device.
    device = ["cpu"][: len(inspect.signature(attention._get_sfdp_patterns).parameters)]
    for name, pattern in attention._get_sfdp_patterns(*device):
        function = getattr(attention, pattern["search_fn"].__name__)
        inputs = pattern["example_inputs"]
        key = (function.__name__, inputs[0].shape[0] == 1)
        # One that calls another of that module is left out, and so are the variants by dtype.
        with contextlib.suppress(ValueError, OSError, TypeError):
            if key not in seen:
                yield {"name": name, "dtypes": [], "samples": [_sample_of(function, inputs)]}
        seen.add(key)


def _sample_of(function: Any, inputs: list[Any]) -> Record:
    definition = ast.parse(inspect.getsource(function)).body[0]
    assert isinstance(definition, ast.FunctionDef)
    parameters = [argument.arg for argument in definition.args.args]
    given = [(name, x) for name, x in zip(parameters, inputs, strict=False) if x.dim() > 0]
    holes = {name: "0.0" if "dropout" in name else "$scale" for name in parameters}
    holes |= {name: f"$a{index}" for index, (name, _) in enumerate(given)}
    lines: list[str] = []
    for statement in definition.body:
        if not isinstance(statement, ast.Assign | ast.Return) or statement.value is None:
            continue
        value = statement.value
        text = _filled(value.elts[0] if isinstance(value, ast.Tuple) else value, holes)
        if isinstance(statement, ast.Assign):
            holes[ast.unparse(statement.targets[0])] = f"$r{len(lines)}"
        lines.append(f"@r{len(lines)} = {text}")
    operands = [
        {"dtype": name_of(x.dtype), "shape": list(x.shape), "low": 0, "high": 0, "literal": ""}
        for _, x in given
    ]
    return {"code": "\n".join(lines), "operands": operands, "lowerings": []}


def _filled(expression: ast.expr, holes: dict[str, str]) -> str:
    for node in ast.walk(expression):
        if isinstance(node, ast.Name):
            if node.id not in (*holes, "torch", "math", "float"):
                raise ValueError(node.id)
            node.id = holes.get(node.id, node.id)
    return ast.unparse(expression)
