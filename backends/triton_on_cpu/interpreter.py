"""Runs one Triton kernel in Triton's interpreter, in a process that can also compile it."""

import ast
import contextlib
import functools
import operator
import sys
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch
import triton.language as tl
from triton.language import core
from triton.runtime import interpreter
from triton.runtime.jit import JITFunction

from branchsmith.backends import activity
from branchsmith.backends.triton_on_cpu import numerics as triton_numerics

_builder = interpreter.interpreter_builder


class _KernelFault(Exception):
    """The kernel does what would also go wrong on a GPU."""


def launch(function: Any, grid: Any, arguments: dict[str, Any], types: dict[str, str]) -> None:
    """Raises RuntimeError if the kernel is at fault, and also notes it if the interpreter is."""
    try:
        # The kernel's own arithmetic is hidden from the script's modes and from autocast.
        with (
            torch._C.DisableTorchFunction(),
            torch._C._DisableTorchDispatch(),
            torch.autocast("cpu", enabled=False),
            _interpreting([x for x in arguments.values() if torch.is_tensor(x)]),
        ):
            values = {name: _value(x, types.get(name, "")) for name, x in arguments.items()}
            _builder.set_grid_dim(*grid)
            for index in np.ndindex(*grid):
                _builder.set_grid_idx(*index)
                _rewritten(function)(**values)
    except _KernelFault as fault:
        raise RuntimeError(str(fault)) from None
    except Exception as error:
        why = f"Triton's interpreter cannot run a kernel: {type(error).__name__}: {error}"
        activity.current.obstacle = why.partition("\n")[0][:300]
        raise RuntimeError(why) from error


@functools.cache
def _rewritten(function: Any) -> Any:
    rewriter = interpreter.FunctionRewriter(function)
    rewriter.ast_transformer = _ElementwiseLogic()
    function.__globals__["_logic"] = _logic
    return rewriter.rewrite_ast()


class _ElementwiseLogic(interpreter.ASTTransformer):
    """The compiler applies `not`, `and` and `or` to each element, and Python to the whole."""

    def visit_Assign(self, node: ast.Assign) -> Any:
        return super().visit_Assign(self.generic_visit(node))

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        self.generic_visit(node)
        return self._call("not", [node.operand]) if isinstance(node.op, ast.Not) else node

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        self.generic_visit(node)
        return self._call("and" if isinstance(node.op, ast.And) else "or", node.values)

    @staticmethod
    def _call(word: str, operands: list[ast.expr]) -> ast.Call:
        nothing = ast.arguments([], [], None, [], [], None, [])
        lazy = [ast.Lambda(nothing, operand) for operand in operands]
        return ast.Call(ast.Name("_logic", ast.Load()), [ast.Constant(word), *lazy], [])


def _logic(word: str, *operands: Callable[[], Any]) -> Any:
    tensors = []
    for operand in operands:
        value = operand()
        if isinstance(value, tl.tensor):
            tensors.append(value != 0)
        elif word == "not" or bool(value) == (word == "or"):
            return not value if word == "not" else value
    if word == "not":
        return ~tensors[0]
    return functools.reduce(getattr(operator, f"{word}_"), tensors) if tensors else value


def _value(argument: Any, kind: str) -> Any:
    if kind in ("", "constexpr"):
        return argument
    dtype = tl.str_to_ty(kind, None)
    data = argument.data_ptr() if torch.is_tensor(argument) else argument
    return tl.tensor(
        interpreter.TensorHandle(np.array([data], interpreter._get_np_dtype(dtype)), dtype), dtype
    )


def _sees_the_language() -> Any:
    """The interpreter takes over those of Triton's modules that a function's globals hold."""
    return tl, core


@contextlib.contextmanager
def _interpreting(tensors: list[Any]) -> Iterator[None]:
    scope = interpreter._patch_lang(_sees_the_language)
    try:
        scope.set_attr(JITFunction, "__call__", lambda f, *a, **k: _rewritten(f.fn)(*a, **k))
        # Inductor checks indices with assertions, which only debugging keeps.
        options = interpreter.InterpreterOptions(debug=True, sanitize_overflow=False)
        scope.set_attr(_builder, "options", options)
        scope.set_attr(_builder, "create_assert", _check)
        scope.set_attr(tl.tensor, "__bool__", _truth)
        scope.set_attr(tl.tensor, "__index__", lambda x: int(x.handle.data.item()))
        _confine(scope, tensors)
        triton_numerics.correct(scope)
        with np.errstate(all="ignore"), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    finally:
        scope.restore()


def _truth(tensor: Any) -> bool:
    """Triton's own Python only asks whether there is a tensor. A kernel asks for its value."""
    caller = sys._getframe(1).f_globals["__name__"]
    return caller.endswith((".semantic", ".core")) or bool(tensor.handle.data.item())


def _check(condition: Any, message: str) -> None:
    if not condition.data.all():
        raise _KernelFault(message)


def _confine(scope: Any, tensors: list[Any]) -> None:
    """The interpreter follows raw pointers, so a wrong one would corrupt this process."""
    storages = [x.untyped_storage() for x in tensors]
    spans = [(x.data_ptr(), x.data_ptr() + x.nbytes()) for x in storages]

    def guard(name: str, pointer_at: int, mask_at: int) -> None:
        access = getattr(_builder, name)

        def guarded(*args: Any) -> Any:
            addresses = args[pointer_at].data
            is_safe = ~args[mask_at].data.astype(bool)
            for start, end in spans:
                is_safe = is_safe | ((start <= addresses) & (addresses < end))
            if not is_safe.all():
                raise _KernelFault("a Triton kernel reads or writes outside its tensors")
            return access(*args)

        scope.set_attr(_builder, name, guarded)

    guard("create_masked_load", 0, 1)
    guard("create_masked_store", 0, 2)
    guard("create_atomic_rmw", 1, 3)
