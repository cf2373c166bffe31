"""Checks scripts of masked/ together with their correct counterparts."""

from pathlib import Path

from conftest import version_of

MASKED = Path(__file__).with_name("masked")
# Some of these backends take their inputs in the order of the call, which torch 2.7 reverses.
IN_ORDER_OF_USE = """\
import torch._dynamo.variables.torch_function as _dispatch
_flatten = _dispatch._flatten_vts
_dispatch._flatten_vts = lambda values: _flatten([each.realize() for each in values])
"""


def names(prefix):
    return sorted(path.stem for path in MASKED.glob(f"{prefix}_*.py"))


def check_with_counterparts(run, folder, prefix):
    """The counterpart of NAME is NAME_mended, which has a correct backend."""
    for name in names(prefix):
        source = (MASKED / f"{name}.py").read_text()
        if version_of("torch") < (2, 8):
            source = IN_ORDER_OF_USE + source
        right = "right" if "def right(" in source else '"aot_eager"'
        mended = source.replace("backend=wrong", f"backend={right}").replace("error=1", "error=0")
        (folder / f"{name}.py").write_text(source)
        (folder / f"{name}_mended.py").write_text(mended)
    return run("check", folder, "--json", cwd=folder)


def assert_differs_reproducibly(case):
    assert case["verdict"] == "differ", case["text"]
    assert not any("reproducer" in finding["remark"] for finding in case["findings"])
