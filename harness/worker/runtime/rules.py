"""Applies a run's switches for documented differences, and reports the preconditions that it sees.

The driver's triage/trial/documented.cc names both, and decides what follows from them.
"""

import types
from collections.abc import Callable
from typing import Any

import torch

from branchsmith.backends.frontends import compile as interception
from branchsmith.backends.torch_hooks import compat, documented, preconditions
from branchsmith.worker import _native
from branchsmith.worker.contents import readers
from branchsmith.worker.runtime import lifetimes, shadow, stable_hashes
from branchsmith.worker.runtime.session import Session
from branchsmith.worker.runtime.user_code import is_user_file

# Dynamo has no guard that could be switched on for these, so their switch recompiles everything.
_RECOMPILING = {"late-global-hook", "rebound-defaults"}


def switch_on(session: Session) -> None:
    """A switch is never undone, so the process is not used again."""
    rules = session.run.rules
    for rule in rules:
        documented.switch_on(rule, is_user_file)
    if "is-compiling" in rules:
        documented.affirm_compiling(session.is_in_event)
    if "stable-hashes" in rules:
        stable_hashes.switch_on()
        # Otherwise Dynamo might be the first to hash them, on one side only.
        readers.watchers.append(_native.number_now)
        session.on_event.append(stable_hashes.start_event)
    if "first-defaults" in rules:
        readers.watchers.append(_keeping_first(types.FunctionType, _remember_defaults))
    if "first-hooks" in rules:
        readers.watchers.append(_keeping_first(torch.nn.Module, _remember_hooks))
        keep_global = _keeping_first(type(None), _remember_hooks)
        session.on_event.append(lambda _: keep_global(None))
    # Where the compiled side cannot be made to do as eager does, eager is made to follow it.
    if "forwards-autocast" in rules or (
        "backward-autocast" in rules and not documented.can_leave_autocast_out()
    ):
        session.on_event.append(documented.carry_autocast_into_backward())
    if session.run.captures_reference and session.runs_eagerly:
        session.runs_eagerly, interception.settings.reference = False, "eager"
        compat.let_dynamo_run_under(shadow.ShadowMode)


class Watch:
    """Notes the preconditions that a compiled run meets."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._dynamo = preconditions.Watch(session.note_precondition, is_user_file)
        readers.watchers.append(self._on_reached)
        session.on_event.append(self._on_event)

    def must_recompile(self, subject: object) -> bool:
        """Looks at what has changed, around each event. True if a switch is on for that change."""
        if lifetimes.can_be_seen(subject):
            self._session.note_precondition("object-lifetime")
        broken = self._dynamo.take_broken_assumptions()
        return bool(broken & _RECOMPILING & set(self._session.run.rules))

    def _on_event(self, index: int) -> None:
        if index == 0 and stable_hashes.users_code_makes_sets():
            self._session.note_precondition("stable-hashes")

    def _on_reached(self, value: Any) -> None:
        if lifetimes.watches_a_lifetime(value):
            self._session.note_precondition("object-lifetime")
        elif (type(value) is set or type(value) is frozenset) and any(
            map(preconditions.hashes_by_address, value)
        ):
            self._session.note_precondition("stable-hashes")


def _keeping_first(
    kind: type, remember: Callable[[Any], Callable[[], None]]
) -> Callable[[object], None]:
    """Puts each object of that kind back as it was when a compiled call first reached it."""
    restorers: dict[int, tuple[object, Callable[[], None]]] = {}

    def keep(value: object) -> None:
        if id(value) in restorers:
            restorers[id(value)][1]()
        elif issubclass(type(value), kind):
            restorers[id(value)] = value, remember(value)

    return keep


def _remember_defaults(function: types.FunctionType) -> Callable[[], None]:
    first = function.__defaults__, function.__kwdefaults__

    def restore() -> None:
        function.__defaults__, function.__kwdefaults__ = first

    return restore


def _remember_hooks(module: object) -> Callable[[], None]:
    first = [(table, dict(table)) for table in preconditions.hook_tables(module)]

    def restore() -> None:
        for table, hooks in first:
            if list(table) != list(hooks):
                table.clear()
                table.update(hooks)

    return restore
