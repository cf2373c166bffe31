"""Inserts one FX graph into another, node by node."""

import copy
import inspect
import operator
from collections.abc import Iterable, Mapping
from typing import Any

import torch
from torch import fx
from torch.utils import _pytree as pytree

Names = Mapping[str, str]


def splice(
    host: torch.nn.Module,
    replace: str | Iterable[str],
    guest: torch.nn.Module,
    *,
    inputs: Names | None = None,
    outputs: Names | None = None,
) -> fx.GraphModule:
    """A copy of `host` in which the nodes of a copy of `guest` take the place of `replace`.

    `replace` is the path of a submodule, or the name of one node or several. Either module is
    traced with torch.fx unless it is a GraphModule already.

    For each call of a replaced submodule, the guest gets its arguments and gives its result.
    Otherwise the guest gets the values that the replaced nodes read, in the order in which the
    host computes them. Its results stand in for the replaced nodes that the rest of the host
    reads, its skip connections among them, again in the order of computing.

    `inputs` overrides that with the host's node for an argument of the guest, and `outputs` with
    any node of the guest for a replaced one. Raises ValueError if the two do not fit.
    """
    path = replace if isinstance(replace, str) else ""
    # A stock layer stays a module, or it would not follow `train` and `eval`.
    if fx.Tracer().is_leaf_module(guest, ""):
        guest = torch.nn.Sequential(guest)
    host, guest = _traced(copy.deepcopy(host), leaf=path), _traced(copy.deepcopy(guest))
    region = _region(host, [path] if path else list(replace))
    result = _Copy(host)
    readers = [node for node in host.graph.nodes if node not in region and _reads(node, region)]
    place = min([*readers, list(region)[-1].next])
    are_calls = all(node.op == "call_module" and node.target == path for node in region)
    for node in host.graph.nodes:
        if node in region if are_calls else node is place:
            result.insert({node: None} if are_calls else region, guest, inputs or {}, outputs or {})
        if node not in region:
            result.keep(node)
    return result.module(guest_name=path if _has_submodule(host, path) else "spliced")


def inline(root: Any) -> fx.GraphModule:
    """Undoes a split: every graph that `root` calls is spliced in. Modules are not copied."""
    result = _Copy(root)
    for node in root.graph.nodes:
        if node.op == "call_module" and isinstance(root.get_submodule(node.target), fx.GraphModule):
            result.insert({node: None}, root.get_submodule(node.target), {}, {})
        else:
            result.keep(node)
    return result.module(guest_name="")


def _traced(module: Any, leaf: str = "") -> Any:
    if isinstance(module, fx.GraphModule):
        return module

    class Tracer(fx.Tracer):
        def is_leaf_module(self, submodule: Any, path: str) -> bool:
            return path == leaf or bool(super().is_leaf_module(submodule, path))

    return fx.GraphModule(module, Tracer().trace(module), type(module).__name__)


def _has_submodule(host: Any, path: str) -> bool:
    return bool(path) and path in dict(host.named_modules(remove_duplicate=False))


def _is_under(target: str, path: str) -> bool:
    return f"{target}.".startswith(f"{path}.")


def _owns_attribute(node: Any) -> bool:
    return node.op in ("call_module", "get_attr")


def _region(host: Any, names: list[str]) -> dict[Any, None]:
    """In the order of the graph."""

    def is_named(node: Any, name: str) -> bool:
        paths = [path for path, _ in node.meta.get("nn_module_stack", {}).values()]
        paths += [node.target] if _owns_attribute(node) else []
        return node.name == name or any(_is_under(path, name) for path in paths)

    nodes = [node for node in host.graph.nodes if node.op not in ("placeholder", "output")]
    for name in names or [""]:
        if not any(is_named(node, name) for node in nodes):
            raise ValueError(f"the host has no node or submodule '{name}' to replace")
        # FX numbers a submodule's later calls like this.
        calls = [node.meta.get("nn_module_stack", {}) for node in nodes if node.target != name]
        if any(f"{name}@1" in stack for stack in calls):
            raise ValueError(f"the traced host calls '{name}' twice; pass it untraced")
    return {node: None for node in nodes if any(is_named(node, name) for name in names)}


def _reads(node: Any, region: Mapping[Any, None]) -> bool:
    return any(source in region for source in node.all_input_nodes)


def _named(module: Any, name: str, whose: str) -> Any:
    for node in module.graph.nodes:
        if name in (node.name, node.target):
            return node
    raise ValueError(f"the {whose} has no node '{name}'")


class _Copy:
    """The host, built anew."""

    def __init__(self, host: Any) -> None:
        self.host = host
        self.graph = fx.Graph()
        self.graph.set_codegen(copy.deepcopy(host.graph._codegen))
        self.values: dict[Any, Any] = {}  # by the host's node
        self.attributes: dict[str, Any] = {}
        self.guest_attributes: list[tuple[Any, Any]] = []  # each after the node that uses it

    def keep(self, node: Any) -> None:
        if node.target is operator.getitem and isinstance(node.args[1], int | str):
            results = self.values.get(node.args[0]) if isinstance(node.args[0], fx.Node) else None
            if isinstance(results, tuple | list | dict):
                try:
                    self.values[node] = operator.getitem(results, node.args[1])
                except (LookupError, TypeError):
                    raise ValueError(f"the guest has no result [{node.args[1]!r}]") from None
                return
        self.values[node] = self.graph.node_copy(node, self._value_of)
        if _owns_attribute(node):
            self.attributes[node.target] = operator.attrgetter(node.target)(self.host)

    def insert(self, region: dict[Any, None], guest: Any, inputs: Names, outputs: Names) -> None:
        first = next(iter(region))
        is_call = len(region) == 1 and first.op == "call_module"
        sources = sorted({x for node in region for x in node.all_input_nodes if x not in region})
        args, kwargs = (first.args, first.kwargs) if is_call else (sources, {})
        arguments = self._bind(guest, args, kwargs, inputs)
        copies: dict[Any, Any] = {}
        for node in guest.graph.nodes:
            if node.op == "placeholder":
                copies[node] = next(arguments)
            elif node.op == "output":
                results = node.args[0]
            else:
                copies[node] = self.graph.node_copy(node, copies.__getitem__)
                if _owns_attribute(node):
                    self.guest_attributes.append(
                        (copies[node], operator.attrgetter(node.target)(guest))
                    )
        chosen = {
            _named(self.host, old, "host"): _named(guest, new, "guest")
            for old, new in outputs.items()
        }
        if is_call:
            chosen.setdefault(first, results)
        else:
            chosen = _paired(region, results, chosen)
        for old, new in chosen.items():
            self.values[old] = fx.node.map_arg(new, copies.__getitem__)

    def module(self, guest_name: str) -> fx.GraphModule:
        taken = list(self.attributes)
        for number, (node, attribute) in enumerate(self.guest_attributes):
            stem = guest_name or f"spliced_{number}"
            while any(_is_under(name, stem) or _is_under(stem, name) for name in taken):
                stem = stem.replace(".", "_") + "_"
            node.target = f"{stem}.{node.target}"
            self.attributes[node.target] = attribute
        self.graph.lint()
        module = fx.GraphModule(self.attributes, self.graph, type(self.host).__name__)
        module.training = self.host.training
        return module

    def _value_of(self, node: Any) -> Any:
        if node not in self.values:
            raise ValueError(f"the guest needs '{node.name}', which is not computed before it")
        return self.values[node]

    def _bind(self, guest: Any, args: Any, kwargs: Any, inputs: Names) -> Any:
        """The value of each of the guest's placeholders."""
        placeholders = [node for node in guest.graph.nodes if node.op == "placeholder"]
        is_plain = not any(node.target.startswith("*") for node in placeholders)
        if is_plain and not kwargs and not inputs and len(args) == len(placeholders):
            return iter(fx.node.map_arg(tuple(args), self._value_of))
        named = {name: _named(self.host, node, "host") for name, node in inputs.items()}
        signature = inspect.signature(guest.forward)
        free = [name for name in signature.parameters if name not in named]
        if named:
            rest = [x for x in args if x not in named.values()]
            args, kwargs = (), {**dict(zip(free, rest, strict=False)), **kwargs, **named}
        try:
            bound = signature.bind(*args, **kwargs)
        except TypeError as error:
            raise ValueError(f"the guest does not take {[*args, *kwargs]}: {error}") from None
        bound.apply_defaults()
        return iter(fx.node.map_arg(tuple(bound.arguments.values()), self._value_of))


def _paired(region: dict[Any, None], results: Any, chosen: dict[Any, Any]) -> dict[Any, Any]:
    wanted = [node for node in region if node not in chosen and set(node.users) - set(region)]
    nodes = {x for x in pytree.tree_leaves(results) if isinstance(x, fx.Node)}
    offered = sorted(nodes - set(chosen.values()))
    if wanted and len(wanted) != len(offered):
        raise ValueError(
            f"the host reads {wanted} and the guest returns {offered}; pair them with `outputs`"
        )
    return {**dict(zip(wanted, offered, strict=False)), **chosen}
