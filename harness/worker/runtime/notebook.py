"""A Jupyter notebook as a plain script, so that its reproducer needs no IPython."""

import ast
import functools
import linecache
import re
import shlex
import sys
import warnings
from dataclasses import dataclass, field

from branchsmith.worker.runtime import cell_results

_MAGIC = re.compile(r"(\s*)(?:(.+?) *= *)?get_ipython\(\)\.(system|getoutput|\w+_magic)\((.*)\)")
_SIGNS = {"run_line_magic": "%", "run_cell_magic": "%%"}
# A cell of one line may leave the sign out.
_AUTOMAGIC = re.compile(r"(cd|conda|ls|matplotlib|pip|run) +[\w./~'\"].*|ls|pwd")
# These only measure or silence the code that follows them.
_WRAPPERS = ("capture", "lprun", "memit", "mprun", "prun", "time", "timeit")
_WRAPPERS_OPTIONS = re.compile(r"^(\s*(-[DTfilnprs] ?\S+|--?[\w-]+)(\s+|$))*")
_FUTURE = "from __future__ "
# Jupyter's kernel starts in the notebook's folder. A spawned process would run a `__file__`.
_PRELUDE = (
    "import os",
    "os.chdir(os.path.dirname(os.path.abspath(globals().pop('__file__'))))",
    "display = get_ipython = lambda *args, **kwargs: None",
)


class Unreadable(Exception):
    pass


@dataclass
class Script:
    text: str = ""
    left_out: list[str] = field(default_factory=list)


def is_notebook(path: str) -> bool:
    return path.endswith(".ipynb")


@functools.cache
def as_script(path: str) -> Script:
    """Tracebacks and `inspect` then show this text too. triage/trial/notebook.cc reads it."""
    script = Script()
    try:
        lines = _lines_of_cells(_code_cells(path), script.left_out)
    except ImportError as error:
        fix = f"{shlex.quote(sys.executable)} -m pip install nbformat ipython"
        raise Unreadable(f"cannot read notebooks: {error}; run: {fix}") from None
    futures = [line for line in lines if line.startswith(_FUTURE)]
    rest = ["" if line.startswith(_FUTURE) else line for line in lines]
    lines = [f"{line}\n" for line in (*futures, *_PRELUDE, *rest)]
    script.text = "".join(lines)
    linecache.cache[path] = (len(script.text), None, lines, path)
    return script


def _code_cells(path: str) -> list[tuple[int, str]]:
    import nbformat

    try:
        with open(path, encoding="utf-8-sig") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            notebook = nbformat.read(file, as_version=4)
        language = notebook.metadata.get("kernelspec", {}).get("language", "python")
        cells = [(n, x.source) for n, x in enumerate(notebook.cells, 1) if x.cell_type == "code"]
    except Exception as error:
        why = f"{type(error).__name__}: {error}".partition("\n")[0]
        raise Unreadable(f"it is not a notebook that nbformat can read: {why}") from None
    if not language.lower().startswith(("python", "ipython")):
        raise Unreadable(f"the notebook is in {language}, and not in Python")
    return cells


def _lines_of_cells(cells: list[tuple[int, str]], left_out: list[str]) -> list[str]:
    plain = [_plain_lines(source, left_out) for _, source in cells]
    # Results that are kept stay in memory, so only a notebook that reads them keeps them.
    keeps_results = any(map(cell_results.are_read_in, plain))
    lines = [*cell_results.PRELUDE] if keeps_results else []
    count = 0
    for (number, source), cell in zip(cells, plain, strict=True):
        count += bool(source.strip())  # Jupyter does not run an empty cell.
        if keeps_results and not _ends_in_magic_without_result(source):
            cell = cell_results.keeping_result(cell, count)
        lines += ["", f"# cell {number}", *cell]
    return lines


def _ends_in_magic_without_result(cell: str) -> bool:
    code = [line for line in _transformed(cell) if line.strip()[:1] not in ("", "#")]
    found = _MAGIC.fullmatch(code[-1]) if code else None
    return found is not None and not found[4].startswith("'time',")


def _transformed(cell: str) -> list[str]:
    """With a call of `get_ipython()` in place of each magic."""
    from IPython.core.inputtransformer2 import TransformerManager

    cell = f"%{cell.strip()}" if _AUTOMAGIC.fullmatch(cell.strip()) else cell
    return re.split("\r\n?|\n", TransformerManager().transform_cell(cell).rstrip())


def _plain_lines(cell: str, left_out: list[str]) -> list[str]:
    lines: list[str] = []
    for line in _transformed(cell):
        if not (found := _MAGIC.fullmatch(line)):
            lines.append(line)
            continue
        indent, target, method, arguments = found.groups()
        name, *rest = _literals(arguments, is_magic=method in _SIGNS)
        spelled = _SIGNS.get(method, "!") + name.strip().partition(" ")[0]
        if target and spelled != "%time":
            raise Unreadable(f"the notebook uses the result of {spelled}, which only IPython has")
        plain = _in_place_of(spelled, rest, left_out) if method in _SIGNS else None
        if plain is None:
            left_out.append(spelled)
        start = f"{indent}{target} = " if target else indent
        lines += [start + each for each in plain or ["pass" if indent else ""]]
    return lines


def _literals(arguments: str, is_magic: bool) -> list[str]:
    try:
        return list(ast.literal_eval(f"[{arguments}]"))
    except (SyntaxError, ValueError):
        if is_magic:
            raise Unreadable(f"the notebook builds a magic as it runs: {arguments}") from None
        return ["command"]


def _in_place_of(magic: str, arguments: list[str], left_out: list[str]) -> list[str] | None:
    line, *body = arguments
    if magic.lstrip("%") in _WRAPPERS:
        code = "" if magic == "%%capture" else _WRAPPERS_OPTIONS.sub("", line)
        return [each for text in (code, *body) for each in _plain_lines(text, left_out)]
    if magic not in ("%cd", "%env", "%set_env", "%run", "%%writefile"):
        return None
    # The cells after one of these depend on it, so it is never left out.
    plain = None if re.search(r"[${]", line) else _with_effect(magic, line.strip(), "".join(body))
    if plain is None:
        raise Unreadable(f"the notebook has `{magic} {line}`, which only IPython can run")
    return plain


def _with_effect(magic: str, line: str, body: str) -> list[str] | None:
    if magic in ("%env", "%set_env"):
        setting = re.fullmatch(r"(\w+)\s*[= ]\s*(.*)", line)
        return [f"os.environ[{setting[1]!r}] = {setting[2]!r}"] if setting else []
    rest = re.sub(r"^(-[iq]|-a|--append)\s+", "", line)
    path = rest.strip("'\"")
    if rest.startswith("-"):
        return None
    if magic == "%cd":
        return [f"os.chdir(os.path.expanduser({path or '~'!r}))"]
    if magic == "%%writefile":
        mode = "w" if rest == line else "a"
        return [f"with open({path!r}, {mode!r}, encoding='utf-8') as _file: _file.write({body!r})"]
    from IPython.utils.process import arg_split

    words = arg_split(rest, posix=True, strict=False)
    if not words or not words[0].endswith(".py"):
        return None
    return [
        f"__import__('sys').argv, __file__ = {words!r}, os.path.abspath({words[0]!r})",
        # With -i, the file shares the notebook's names. Its functions keep their `__file__`.
        f"_ran = {'globals()' if line.startswith('-i') else 'dict(globals())'}",
        "exec(compile(open(__file__, 'rb').read(), __file__, 'exec'), _ran)",
        "globals().update(_ran)",
        "del __file__, _ran",
    ]
