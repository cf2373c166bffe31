"""The shortcuts inside torch change no outcome, and each still saves what it is meant to save.

Run as a script, this file records the corpus in two children of one process, with and without them.
"""

import collections
import contextlib
import ctypes
import gc
import io
import json
import multiprocessing
import os
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import pytest

CORPUS = Path(__file__).parents[2] / "corpus"
# Outside of a trial, no two runs of these are alike.
UNREPEATABLE = ("rounded_elapsed_time", "set_of_modules_order")
SCRIPTS = {
    path.stem: path
    for path in sorted(CORPUS.glob("*/*.py"))
    if re.search(r'backend="(aot_)?eager"', path.read_text()) and path.stem not in UNREPEATABLE
}
# What the shortcuts replace or call less often.
SAVED_CALLS = (
    "torch._dynamo.guards:profile_guard_manager",
    "gc:collect",
    "torch._dynamo.utils:_get_dynamo_config_for_logging",
    "torch._dynamo.exc:_extract_stack_with_positions",
    "traceback:extract_stack",
    "torch._C._profiler:symbolize_tracebacks",
    "traceback:StackSummary.format_frame_summary",
    "torch._dynamo.funcname_cache:_add_file",
    "torch.utils._traceback:shorten_filename",
    "torch._dynamo.bytecode_transformation:instruction_size",
    "torch._dynamo.bytecode_transformation:Instruction.__hash__",
    "torch._dynamo.bytecode_transformation:Instruction.__reduce_ex__",
    "torch._dynamo.resume_execution:transform_code_object",
    "torch._decomp.decompositions_for_rng:PhiloxState.reset",
    "torch.utils._config_module:ConfigModule.__getattr__",
)
SAVINGS = (*SAVED_CALLS, "graphs compiled under the frame hook", "guard managers left", "code left")


def breaks_inside_blocks():
    """The corpus has no resume function that is resumed in turn from inside a block."""
    import torch

    @torch.compile(backend="aot_eager")
    def function(x, n):
        with torch.no_grad():
            for _ in range(2):
                x = x + n
            if x.sum() > 0:
                x = x * 2
            with torch.enable_grad():
                if x.sum() > 20:
                    x = x - 1
                print(n)
        return x.sin()

    for size in (2, 3, 4):
        function(torch.ones(size), size)
    # A setting that is read directly has to follow a change, and the end of one.
    reads = torch.compile(lambda x: x * x.sum().item(), backend="eager")
    with torch._dynamo.config.patch(capture_scalar_outputs=True, specialize_int=True):
        reads(torch.ones(2))
    assert not torch._dynamo.config.specialize_int


class Recorder:
    """A listener for backends/frontends/compile.py."""

    def __init__(self):
        from branchsmith.backends.torch_hooks import capture

        self.events = []
        self.graphs = []
        self.capture = capture.Capture(context={}, keeps_guards=True)
        capture.record_into(self.capture)

    def call(self, target, args, kwargs):
        result = target.compiled(*args, **kwargs)
        self.events.append(describe((result, args, kwargs)))
        return result

    def backward(self, run):
        return run()

    def instead_of_internal(self, function):
        return None


def describe(value):
    import torch

    with torch._C.DisableTorchFunction():
        return re.sub(r"0x[0-9a-f]+", "", repr(value))


def has_frame_hook():
    api, pointer = ctypes.pythonapi, ctypes.c_void_p
    interpreter = ctypes.PYFUNCTYPE(pointer)(("PyInterpreterState_Get", api))()
    hook = ctypes.PYFUNCTYPE(pointer, pointer)(("_PyInterpreterState_GetEvalFrameFunc", api))
    return hook(interpreter) != ctypes.cast(api._PyEval_EvalFrameDefault, pointer).value


def count_saved_calls():
    from branchsmith.backends.torch_hooks import hooks

    counts = collections.Counter()
    for path in SAVED_CALLS:

        def count(original, *args, path=path, **kwargs):
            counts[path] += 1
            # These two would take most of the test's time.
            is_slow = path.endswith(("collect", "profile_guard_manager"))
            return 0 if is_slow else original(*args, **kwargs)

        owner, name = re.fullmatch(r"(.*)[:.](\w+)", path).groups()
        with contextlib.suppress(AttributeError, ImportError):
            hooks.patch(pkgutil.resolve_name(owner), name, count)
    return counts


def record(takes_shortcuts):
    import torch

    from branchsmith.backends.frontends import compile as interception
    from branchsmith.backends.torch_hooks import compat, failures, hooks, shortcuts
    from branchsmith.worker.runtime import script

    collect, counts = gc.collect, count_saved_calls()
    missed = []
    if takes_shortcuts:
        missed += shortcuts.take_for_every_run() + shortcuts.take_for_fuzzing()
        missed += shortcuts.take_for_inductor()

    def call_backend(original, output, graph, *args, **kwargs):
        interception.settings.listener.graphs.append(graph.code)
        counts["graphs compiled under the frame hook"] += has_frame_hook()
        return original(output, graph, *args, **kwargs)

    interception.install(*compat.OWN_FOLDERS)
    hooks.hook("call_backend", call_backend)
    outcomes = {}
    for name in ("breaks_inside_blocks", *SCRIPTS):
        recorder = interception.settings.listener = Recorder()
        torch.manual_seed(0)
        with contextlib.redirect_stdout(io.StringIO()) as output:
            if name in SCRIPTS:
                error = script.run(str(SCRIPTS[name]), "", [])
            else:
                error = breaks_inside_blocks()
        outcomes[name] = {
            "events": recorder.events,
            "output": describe(output.getvalue()),
            "error": describe(failures.describe(error) | {"traceback": ""}),
            "graphs": recorder.graphs,
            "frames": recorder.capture.frames,
        }
        while torch._C._len_torch_function_stack():
            torch._C._pop_torch_function_stack()
        torch.set_grad_enabled(True)
        compat.forget_compiled_code()
        if takes_shortcuts:
            missed += shortcuts.free_what_reset_keeps()
    collect()
    left = collections.Counter(type(each).__name__ for each in gc.get_objects())
    counts["guard managers left"] = left["CheckFunctionManager"]
    names = getattr(compat.dynamo.guards, "code_framelocals_names_reversed_cached", None)
    counts["code left"] = names.cache_info().currsize if names else 0
    return {"torch": torch.__version__, "missed": missed, "counts": counts, "outcomes": outcomes}


def main(result):
    gc.disable()
    from branchsmith.backends import registry

    registry.import_ahead(is_lowered=True)
    gc.freeze()
    with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
        sides = pool.map(record, (False, True), chunksize=1)
    # A dict's version counts the changes to every dict in the process.
    Path(result).write_text(re.sub(r"(___dict_version\([^=]*== )\d+", r"\1", json.dumps(sides)))


@pytest.fixture(scope="module")
def sides(environment, tmp_path_factory):
    import branchsmith

    folder = tmp_path_factory.mktemp("shortcuts")
    variables = {"PYTHONHASHSEED": "0", "PYTHONPATH": os.path.dirname(branchsmith.__path__[0])}
    command = [sys.executable, __file__, "sides.json"]
    subprocess.run(command, cwd=folder, env={**environment, **variables}, check=True, timeout=600)
    return json.loads((folder / "sides.json").read_text())


@pytest.fixture
def latest_sides(sides):
    if not sides[0]["torch"].startswith("2.14."):
        pytest.skip("on other versions a shortcut may be missing")
    return sides


@pytest.mark.parametrize("name", ["breaks_inside_blocks", *SCRIPTS])
def test_outcome_is_the_same(sides, name):
    without, with_them = (side["outcomes"][name] for side in sides)
    if not without["frames"] and "AttributeError" in without["error"]:
        pytest.skip("this torch lacks a feature that the script uses")
    assert without["frames"]
    assert with_them == without


def test_every_shortcut_is_taken(latest_sides):
    assert latest_sides[1]["missed"] == []


@pytest.mark.parametrize("what", SAVINGS)
def test_work_is_saved(latest_sides, what):
    without, with_them = (side["counts"].get(what, 0) for side in latest_sides)
    assert with_them < without


if __name__ == "__main__":
    main(sys.argv[1])
