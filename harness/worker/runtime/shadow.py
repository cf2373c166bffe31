"""Hands each eager operator to native/shadow/shadow_run.cc, which calls the helpers here."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any
from unittest import mock

import torch
from torch.utils._python_dispatch import TorchDispatchMode

from branchsmith.backends.frontends.compile import settings
from branchsmith.backends.torch_hooks import compat, operators
from branchsmith.backends.torch_hooks.precision import permitted as permitted
from branchsmith.worker._native import Rerun, ShadowRun
from branchsmith.worker.jobs.messages import Record, ScriptReply, ScriptRun
from branchsmith.worker.runtime import collectives, lifetimes
from branchsmith.worker.runtime.decompositions import decomposition as decomposition
from branchsmith.worker.runtime.session import Session

# They change a tensor's layout or dtype to one that has no bound.
_LEAVE_PLAIN_MEMORY = ("sparse", "quantize_per", "to_mkldnn", "nested")


def folds_weights() -> bool:
    """Whether Inductor may freeze the weights, and fold later factors into them."""
    is_on = settings.asks_for_freezing or compat.config_of("_inductor").freezing
    return bool(is_on) and not torch.is_grad_enabled()


class ShadowedSession(Session):
    def __init__(
        self, run: ScriptRun, reply: ScriptReply, rerun: Rerun, bounds: ShadowRun | None
    ) -> None:
        super().__init__(run, reply, rerun)
        self.rerun, self.bounds = rerun, bounds
        if run.dense_name:
            rerun.separate_calls()

    @contextlib.contextmanager
    def around(self, site: Record) -> Iterator[list[Record]]:
        with contextlib.ExitStack() as stack:
            if site["kind"] == "call" and "object-lifetime" in self.run.rules:
                stack.enter_context(lifetimes.extended())
            if self.bounds and (self.rerun.needs_shadow() or self.run.has_processes):
                stack.enter_context(_watching_direct_reads(self.bounds))
                stack.enter_context(operators.optimizers_as_compiled())
                mode = ShadowMode(self.bounds, self.run.has_processes)
                stack.enter_context(compat.beneath_dispatch_modes(mode))
            yield []


class ShadowMode(TorchDispatchMode):
    supports_higher_order_operators = True

    def __init__(self, run: ShadowRun, has_ranks: bool) -> None:
        super().__init__()
        self.run, self.has_ranks = run, has_ranks

    @classmethod
    def ignore_compile_internals(cls) -> bool:
        """Eager's flex_attention needs Dynamo, which otherwise refuses to run under a mode."""
        return True

    def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        # DTensor works out its shapes on fake tensors.
        if operators.is_faking():
            return op(*args, **kwargs or {})
        # A subclass goes first, and then the operators that it calls on plain tensors come here.
        if operators.has_subclass(types):
            return NotImplemented
        with compat.overrides_off():
            if self.has_ranks and collectives.is_collective(op):
                return collectives.follow(self.run, op, args, kwargs or {})
            if kernel := operators.composite_kernel(op):
                with self:
                    return kernel(*args, **kwargs or {})
            return self.run.dispatch(self, op, tuple(args), kwargs or {})


def _watching_direct_reads(run: ShadowRun) -> Any:
    """These methods read a tensor's memory without any operator."""
    to_list, to_numpy = torch.Tensor.tolist, torch.Tensor.numpy

    def tolist(self: torch.Tensor) -> Any:
        return to_list(run.read(self))

    def numpy(self: torch.Tensor, *, force: bool = False) -> Any:
        run.share(self)
        return to_numpy(self, force=force)

    return mock.patch.multiple(torch.Tensor, tolist=tolist, numpy=numpy)


def facts(op: Any) -> Record:
    schema = getattr(op, "_schema", None)
    if schema is None:
        return {"name": op.__name__, "is_opaque": True, "is_higher_order": True}
    name = schema.name.partition("::")[2]

    def arguments(wanted: Callable[[Any], object]) -> list[str]:
        return [argument.name for argument in schema.arguments if wanted(argument)]

    def is_written(argument: Any) -> bool:
        # Batch norm updates its statistics without saying so in its schema.
        is_statistic = argument.name.startswith("running_") and "backward" not in name
        return is_statistic or bool(argument.alias_info and argument.alias_info.is_write)

    return {
        "name": name.strip("_") if name.startswith("__") else name.removesuffix("_"),
        "is_opaque": op.namespace != "aten"
        or name in ("_local_scalar_dense", "equal", "allclose")
        or any(part in name for part in _LEAVE_PLAIN_MEMORY),
        "is_view": op.is_view or torch.Tag.inplace_view in op.tags or "unsafe_view" in name,
        "is_seeded": torch.Tag.nondeterministic_seeded in op.tags,
        "is_pointwise": torch.Tag.pointwise in op.tags,
        "arguments": arguments(lambda argument: True),
        "written": arguments(is_written),
        "outs": arguments(lambda argument: argument.is_out),
    }


class Generators:
    """Those that a random operator may draw from, and their states before it does."""

    def __init__(self, kwargs: Record) -> None:
        defaults = [torch.default_generator, *torch.cuda.default_generators]
        self.generators = [kwargs["generator"]] if kwargs.get("generator") else defaults
        self.before = self.after = self._states()

    def have_moved(self) -> bool:
        self.after = self._states()
        return not all(map(torch.equal, self.before, self.after))

    def rewind(self) -> None:
        self._set(self.before)

    def restore(self) -> None:
        self._set(self.after)

    def _states(self) -> list[torch.Tensor]:
        return [generator.get_state() for generator in self.generators]

    def _set(self, states: list[torch.Tensor]) -> None:
        for generator, state in zip(self.generators, states, strict=True):
            generator.set_state(state)
