"""Which nodes of a captured graph a backend may be given, and why not the others."""

from collections.abc import Callable
from typing import Any

from torch import fx

from branchsmith.backends import activity
from branchsmith.backends.graphs import fx_nodes

# Says why a node cannot go to the backend, or returns "" if it can.
Objection = Callable[[Any], str]


def against_list(operators: set[str]) -> Objection:
    return lambda node: "" if fx_nodes.operator_of(node) in operators else _unsupported(node)


def outside_contract(node: Any) -> str:
    contract = activity.current.contract
    if contract.get("operators") and fx_nodes.operator_of(node) not in contract["operators"]:
        return _unsupported(node)
    for keyword in contract.get("without_keywords", ()):
        if keyword in node.kwargs:
            return f"the keyword {keyword} is not supported"
    dtypes = fx_nodes.dtypes_of(node) if contract.get("dtypes") else []
    return next((f"{x} is not supported" for x in dtypes if x not in contract["dtypes"]), "")


def within_contract(objection: Objection) -> Objection:
    return lambda node: outside_contract(node) or objection(node)


def stated_by(backend: Any, module: Any) -> Objection | None:
    """A backend's `supports(node)`, or its `operator_support` of torch.fx's kind."""
    if hasattr(backend, "supports"):
        return lambda node: "" if backend.supports(node) else _unsupported(node)
    if hasattr(backend, "operator_support"):
        submodules, support = dict(module.named_modules()), backend.operator_support
        return lambda x: "" if support.is_node_supported(submodules, x) else _unsupported(x)
    return None


def by_asking(backend: Any, module: Any) -> Objection:
    """Hands each node to the backend as a graph of its own, and sees whether it declines."""

    def objection(node: Any) -> str:
        graph = fx.Graph()
        inputs = {x: graph.placeholder(f"input_{x.name}") for x in node.all_input_nodes}
        for source, placeholder in inputs.items():
            placeholder.meta["example_value"] = source.meta.get("example_value")
        graph.output((graph.node_copy(node, inputs.__getitem__),))
        try:
            backend(fx.GraphModule(module, graph), [x.meta.get("example_value") for x in inputs])
        except Exception as error:
            # Any other failure shows when the node is compiled in earnest.
            if is_declining(error):
                return f"the backend declines {fx_nodes.operator_of(node)}"
        return ""

    return objection


def is_declining(error: BaseException) -> bool:
    inner = getattr(error, "inner_exception", error)
    return isinstance(inner, NotImplementedError) or activity.stated_refusal(error) is not None


def _unsupported(node: Any) -> str:
    return f"{fx_nodes.operator_of(node)} is not supported"
