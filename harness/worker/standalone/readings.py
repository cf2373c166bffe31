"""Gives every run of a script the clock readings and the entropy that the first run got.

A reproducer holds a copy. Each line of the user's code has a queue of its own for each source.
Calls from torch, from other libraries and from a backend get real values.
"""

import collections
import contextlib
import ctypes
import datetime
import functools
import gc
import marshal
import os
import random
import re
import sys
import time
import types
import uuid
from collections.abc import Callable
from typing import Any

import torch

from branchsmith.backends.torch_hooks.nesting import backend_depth, is_tracing

_CLOCKS = ("time", "monotonic", "perf_counter", "process_time", "thread_time", "clock_gettime")
# These modules take a reading, or make a file, on behalf of whoever calls them.
_GO_BETWEENS = ("datetime", "numpy", "os", "pathlib", "random", "secrets", "timeit", "uuid")
# Audit events in which the process id must be the real one.
_NEED_REAL_ID = re.compile(r"open|os\.(kill|killpg|listdir|scandir|system)|subprocess\.Popen")
_MOST_READINGS_OF_A_LINE = 100_000
# Entries of a log that are not readings.
_MADE, _ID_IS_USED = ("made",), ("process id is used",)
_process_id = os.getpid


class Readings:
    def __init__(self, replays: str, logs: str, is_user_file: Callable[[str], bool]) -> None:
        """Takes from the file `replays`. What the script gets goes into `logs`, if one is named."""
        self.is_user_file, self.process = is_user_file, _process_id()
        self.queues: dict[Any, collections.deque[Any]] = collections.defaultdict(collections.deque)
        self.counts: collections.Counter[Any] = collections.Counter()
        self.lags: dict[Any, Any] = {}
        self.on_backends_entropy: Callable[[], None] = lambda: None
        with contextlib.suppress(FileNotFoundError, EOFError), open(replays, "rb") as file:
            while True:
                key, value = marshal.load(file)
                self.queues[key].append(value)
        self.leftovers = set(self.queues[_MADE])
        self.is_id_used = bool(self.queues[_ID_IS_USED])
        self.log, self.is_copy = -1, logs != replays
        if logs:
            mode = os.O_TRUNC if self.is_copy else os.O_APPEND
            self.log = os.open(logs, os.O_WRONLY | os.O_CREAT | mode, 0o600)
        for key in (_MADE, _ID_IS_USED) if self.is_copy else ():
            for value in self.queues[key]:
                self.write(key, value)

    def write(self, key: Any, value: Any) -> None:
        if self.log >= 0:
            os.write(self.log, marshal.dumps((key, value)))

    def users_frame(self) -> types.FrameType | None:
        frame: types.FrameType | None = sys._getframe()
        while frame and not self.is_user_file(frame.f_code.co_filename):
            module = frame.f_globals.get("__name__") or ""
            if not (
                frame.f_globals is globals()
                or frame.f_code.co_filename.startswith("<")  # such as a dataclass's __init__
                or module.partition(".")[0] in _GO_BETWEENS
                or module == "torch.random"
            ):
                return None
            frame = frame.f_back
        return frame

    def users_line(self) -> tuple[str, int] | None:
        frame = self.users_frame()
        if not frame or _process_id() != self.process or backend_depth() or is_tracing():
            return None
        return frame.f_code.co_filename, frame.f_lineno

    def take(self, source: Any, real: Any, is_clock: bool = False) -> Any:
        line = self.users_line()
        if line is None:
            if not is_clock and self.users_frame() and backend_depth():
                self.on_backends_entropy()
            return real
        if not self.counts:
            sys.addaudithook(self.audit)  # It slows everything down, so not before it is needed.
        key = (source, line)
        self.counts[key] += 1
        try:
            value, is_new = self.queues[key].popleft(), False
        except IndexError:
            # A clock goes on from its last reading, since a leap would end the script's waits.
            value, is_new = real - self.lags.get(source, 0) if is_clock else real, True
        if is_clock:
            self.lags[source] = real - value
        if (is_new or self.is_copy) and self.counts[key] <= _MOST_READINGS_OF_A_LINE:
            self.write(key, value)
        return value

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not _NEED_REAL_ID.fullmatch(event):
            return
        texts = [x for x in arguments[:2] if isinstance(x, int | str | bytes | list | os.PathLike)]
        if not self.is_id_used and str(self.process) in re.findall(r"\d+", str(texts)):
            self.is_id_used = True
            self.write(_ID_IS_USED, True)
        is_exclusive = event == "open" and arguments[2] & os.O_EXCL
        if is_exclusive and self.is_made_again(arguments[0]):
            os.remove(arguments[0])

    def is_made_again(self, path: Any) -> bool:
        """For what the script is about to create, which a reading may name as in an earlier run."""
        if not self.counts or isinstance(path, int) or self.users_line() is None:
            return False
        path = os.path.abspath(os.fsdecode(path))
        is_leftover = path in self.leftovers
        self.leftovers.discard(path)
        if not os.path.lexists(path):
            self.write(_MADE, path)
            return False
        return is_leftover

    def install(self) -> None:
        for name in (*_CLOCKS, *(f"{clock}_ns" for clock in _CLOCKS)):
            _replace_builtin(time, name, self.clock)
        for name in ("localtime", "gmtime", "ctime"):
            _replace_builtin(time, name, _of_seconds)
        _replace_builtin(time, "asctime", functools.partial(_of_date, 0))
        _replace_builtin(time, "strftime", functools.partial(_of_date, 1))
        _replace_builtin(os, "getpid", self.process_id)
        _replace_builtin(os, "mkdir", self.make_folder)
        for module, name in (os, "urandom"), (os, "getrandom"), (uuid, "_generate_time_safe"):
            _replace_builtin(module, name, self.entropy)
        vars(random)["_urandom"] = os.urandom
        sys.modules.pop("timeit", None)  # It keeps the clock in its functions' defaults.
        _replace_method(datetime.datetime, "now", _now)
        _replace_method(datetime.datetime, "utcnow", _utcnow)
        _replace_method(random.Random.__mro__[1], "seed", _seed_python)
        _replace_method(torch.Generator, "seed", self.seed_torch)

    def clock(self, original: Any, *args: Any) -> Any:
        return self.take((original.__name__, *map(int, args)), original(*args), is_clock=True)

    def entropy(self, original: Any, *args: Any, **kwargs: Any) -> Any:
        return self.take(f"{original.__name__}{args}{kwargs}", original(*args, **kwargs))

    def process_id(self, original: Any) -> Any:
        return original() if self.is_id_used else self.take("getpid", original())

    def make_folder(self, original: Any, path: Any, *args: Any, **kwargs: Any) -> None:
        if kwargs.get("dir_fd") is not None or not self.is_made_again(path):
            original(path, *args, **kwargs)

    def seed_torch(self, original: Any, generator: Any) -> Any:
        seed = self.take("Generator.seed", original(generator))
        generator.manual_seed(seed)
        return seed


def _of_seconds(original: Any, seconds: Any = None) -> Any:
    return original(time.time() if seconds is None else seconds)


def _of_date(position: int, original: Any, *args: Any) -> Any:
    return original(*args, time.localtime()) if len(args) == position else original(*args)


def _now(original: Any, cls: Any, tz: Any = None) -> Any:
    return cls.fromtimestamp(time.time(), tz)


def _utcnow(original: Any, cls: Any) -> Any:
    return cls.fromtimestamp(time.time(), datetime.timezone.utc).replace(tzinfo=None)


def _seed_python(original: Any, generator: Any, seed: Any = None) -> None:
    original(generator, int.from_bytes(os.urandom(32), "big") if seed is None else seed)


class _MethodDef(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("function", ctypes.c_void_p),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )


def _replace_builtin(module: Any, name: str, around: Any) -> None:
    """With another built-in function. Dynamo, pickle and classes treat a Python one differently."""
    original = getattr(module, name, None)
    if original is None:
        return
    # A built-in function calls C with its module and its arguments, which suits PyObject_Call.
    call = staticmethod(functools.partial(around, original))
    owner = type("module", (types.ModuleType,), {"__call__": call})(original.__module__)
    function = ctypes.cast(ctypes.pythonapi.PyObject_Call, ctypes.c_void_p)
    takes_keywords = 3  # METH_VARARGS | METH_KEYWORDS
    owner.definition = _MethodDef(original.__name__.encode(), function, takes_keywords, None)
    signature = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, *[ctypes.py_object] * 2)
    make = signature(("PyCFunction_NewEx", ctypes.pythonapi))
    setattr(module, name, make(ctypes.addressof(owner.definition), owner, original.__module__))


def _replace_method(cls: Any, name: str, around: Any) -> None:
    """In a class that is written in C, and so refuses setattr."""
    original = vars(cls)[name]

    def method(*args: Any, **kwargs: Any) -> Any:
        return around(original, *args, **kwargs)

    method.__name__, method.__qualname__ = name, original.__qualname__
    is_of_class = isinstance(original, types.ClassMethodDescriptorType)
    gc.get_referents(vars(cls))[0][name] = classmethod(method) if is_of_class else method
    ctypes.PYFUNCTYPE(None, ctypes.py_object)(("PyType_Modified", ctypes.pythonapi))(cls)
