"""Checks scripts of masked/ together with their correct counterparts."""

from pathlib import Path

MASKED = Path(__file__).with_name("masked")


def names(prefix):
    return sorted(path.stem for path in MASKED.glob(f"{prefix}_*.py"))


def check_with_counterparts(run, folder, prefix):
    """The counterpart of NAME is NAME_mended, which has a correct backend."""
    for name in names(prefix):
        source = (MASKED / f"{name}.py").read_text()
        right = "right" if "def right(" in source else '"aot_eager"'
        mended = source.replace("backend=wrong", f"backend={right}").replace("error=1", "error=0")
        (folder / f"{name}.py").write_text(source)
        (folder / f"{name}_mended.py").write_text(mended)
    return run("check", folder, "--json", cwd=folder)


def assert_differs_reproducibly(case):
    assert case["verdict"] == "differ", case["text"]
    assert not any("reproducer" in finding["remark"] for finding in case["findings"])
