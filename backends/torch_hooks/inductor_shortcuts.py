"""Leaves out work inside Inductor that changes no kernel. shortcuts.py says how they are taken."""

import functools
import importlib
from collections.abc import Callable
from typing import Any

from branchsmith.backends.torch_hooks import hooks

Call = Callable[..., Any]


def _module(name: str) -> Any:
    return importlib.import_module(name)


def linear_indices_left_alone() -> None:
    # Most indices are sums of multiples of loop variables, on which sympy tries all that it knows.
    sympy = _module("sympy")
    simplify = functools.lru_cache(4096)(sympy.simplify)

    def is_multiple(term: Any) -> bool:
        factor, rest = term.as_coeff_Mul()
        return bool(factor.is_Integer and (rest.is_Symbol or rest == 1))

    def quickly(original: Call, expression: Any, **options: Any) -> Any:
        if options or not isinstance(expression, sympy.Expr):
            return original(expression, **options)
        is_linear = all(map(is_multiple, sympy.Add.make_args(expression)))
        return expression if is_linear else simplify(expression)

    hooks.patch(sympy, "simplify", quickly)


def dtype_rules_set_up_once() -> None:
    # The one handler is filled again, from the same tables, for each operation of each kernel.
    handler = _module("torch._inductor.dtype_propagation").DtypePropagationOpsHandler
    rules = _module("torch._inductor.utils").op_dtype_propagation_rules

    def set_up(original: Call, self: Any) -> None:
        if vars(self).get("rules_seen") != len(rules):
            original(self)
            self.rules_seen = len(rules)

    hooks.patch(handler, "__init__", set_up)


ALL = (linear_indices_left_alone, dtype_rules_set_up_once)
