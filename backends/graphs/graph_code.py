"""A graph as Python that stands on its own, and as nodes to draw."""

import importlib
import math
import operator
import re
import textwrap
import types
from typing import Any

import torch
from torch import fx

from branchsmith.backends.graphs import fx_nodes


class Code:
    """The class `Graph`, after its imports and the classes of the graphs that it holds."""

    def __init__(self, module: Any) -> None:
        self.imports = {"import torch"}
        self.classes: list[str] = []
        # What cannot be written as code. It is expected in the dictionary OBJECTS.
        self.objects: dict[str, Any] = {}
        self._add_class("Graph", module)

    def _add_class(self, name: str, module: Any) -> None:
        users = [node for node in module.graph.nodes if node.op in ("get_attr", "call_module")]
        attributes = ""
        for attribute in dict.fromkeys(node.target.partition(".")[0] for node in users):
            value, label = getattr(module, attribute), re.sub(r"\W", "_", f"{name}_{attribute}")
            if isinstance(value, fx.GraphModule):
                self._add_class(label, value)
            spelled = (
                f"{label}()" if isinstance(value, fx.GraphModule) else self._kept(label, value)
            )
            attributes += f"    setattr(self, {attribute!r}, {spelled})\n"
        code = module.graph.python_code("self", verbose=True)
        # The graph frees each value after its last use, which no reader needs to see.
        forward = re.sub(r";  (\w+ = )+None$", "", code.src, flags=re.MULTILINE)
        forward = re.sub(r"^torch\.fx\._symbolic_trace\.wrap\(.*\n", "", forward, flags=re.M)
        forward = re.sub(r"^\s+(#.*)", r"    \1", forward.strip(), flags=re.MULTILINE)
        statements = re.sub(r"#.*", "", forward)
        for label, value in code.globals.items():
            if re.search(rf"(?<![\w.]){re.escape(label)}\b", statements):
                self.imports.add(self._import(label, value))
        start = f"def __init__(self):\n    super().__init__()\n{attributes}\n" if attributes else ""
        body = textwrap.indent(start + forward, "    ")
        self.classes.append(f"class {name}(torch.nn.Module):\n{body}\n")

    def _kept(self, label: str, value: Any) -> str:
        self.objects[label] = value
        return f"OBJECTS[{label!r}]"

    def _import(self, label: str, value: Any) -> str:
        if isinstance(value, types.ModuleType):
            return f"import {value.__name__} as {label}".replace("torch as torch", "torch")
        if isinstance(value, float) and not math.isfinite(value):
            return f"{label} = float('{value}')"
        home, name = getattr(value, "__module__", None), getattr(value, "__name__", "")
        if home and home != "__main__" and getattr(_module(home), name, None) is value:
            return f"from {home} import {name}" + (f" as {label}" if label != name else "")
        return f"{label} = {self._kept(label, value)}"


def _module(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError:
        return None


def nodes_of(module: Any) -> list[dict[str, Any]]:
    """The nodes to draw, as the records of harness/protocol/graph_records.h."""
    numbers = {node: number for number, node in enumerate(module.graph.nodes)}
    return [
        {
            "kind": node.op.partition("_")[0],
            "label": _label(node),
            "type": _type(node.meta.get("example_value", node.meta.get("val"))),
            "inputs": [numbers[source] for source in node.all_input_nodes],
        }
        for node in numbers
    ]


def _label(node: Any) -> str:
    if not node.op.startswith("call"):
        return str(node.name)
    if node.target is operator.getitem and not fx_nodes.is_operation(node):
        return f"[{node.args[1]}]"
    is_operator = isinstance(node.target, torch._ops.OpOverload)
    return str(node.target) if is_operator else fx_nodes.operator_of(node)


def _type(value: Any) -> str:
    if not torch.is_tensor(value) or value.is_nested:
        return ""
    return f"{str(value.dtype).removeprefix('torch.')}{list(value.shape)}"
