"""A Jupyter notebook as a plain script, so that its reproducer needs no IPython."""

import ast
import functools
import linecache
import re
import shlex
import sys
import warnings
from dataclasses import dataclass, field

_MAGIC = re.compile(r"(\s*)(?:(.+?) *= *)?get_ipython\(\)\.(\w+)\((['\"].*)\)")
# These only measure or silence the code that follows them.
_WRAPPERS = ("capture", "lprun", "memit", "mprun", "prun", "time", "timeit")
_WRAPPERS_OPTIONS = re.compile(r"^(\s*(-[DTfilnprs] ?\S+|--?[\w-]+)(\s+|$))*")
_FUTURE = "from __future__ "
# As in Jupyter, whose kernel starts in the notebook's folder.
_PRELUDE = ("import os", "os.chdir(os.path.dirname(os.path.abspath(__file__)))", "display = print")


class Unreadable(Exception):
    pass


@dataclass
class Script:
    text: str = ""
    left_out: list[str] = field(default_factory=list)


def is_one(path: str) -> bool:
    return path.endswith(".ipynb")


@functools.cache
def as_script(path: str) -> Script:
    """Tracebacks and `inspect` then show this text too. harness/triage/notebook.cc reads it."""
    script = Script()
    try:
        lines = [
            line
            for number, source in _code_cells(path)
            for line in ("", f"# cell {number}", *_plain_lines(source, script.left_out))
        ]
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
        raise Unreadable(f"it is not a notebook in UTF-8: {error}".partition("\n")[0]) from None
    if not language.lower().startswith(("python", "ipython")):
        raise Unreadable(f"the notebook is in {language}, and not in Python")
    return cells


def _plain_lines(cell: str, left_out: list[str]) -> list[str]:
    from IPython.core.inputtransformer2 import TransformerManager

    lines: list[str] = []
    for line in re.split("\r?\n", TransformerManager().transform_cell(cell).rstrip()):
        if not (found := _MAGIC.fullmatch(line)):
            lines.append(line)
            continue
        indent, target, method, literals = found.groups()
        name, *rest = ast.literal_eval(f"[{literals}]")
        sign = {"run_line_magic": "%", "run_cell_magic": "%%"}.get(method, "!")
        spelled = sign + name.strip().partition(" ")[0]
        if target and spelled != "%time":
            raise Unreadable(f"the notebook uses the result of {spelled}, which only IPython has")
        plain = _in_place_of(spelled, rest, left_out)
        if plain is None:
            left_out.append(spelled)
        start = f"{indent}{target} = " if target else indent
        lines += [start + each for each in plain or ["pass" if indent else ""]]
    return lines


def _in_place_of(magic: str, arguments: list[str], left_out: list[str]) -> list[str] | None:
    if magic.startswith("!"):
        return None
    line, *body = arguments
    if magic.lstrip("%") in _WRAPPERS:
        code = "" if magic == "%%capture" else _WRAPPERS_OPTIONS.sub("", line)
        return [each for text in (code, *body) for each in _plain_lines(text, left_out)]
    word = line.strip().strip("'\"")
    if magic == "%cd":
        return [f"os.chdir(os.path.expanduser({word!r}))"]
    if magic in ("%env", "%set_env") and (setting := re.fullmatch(r"(\w+)\s*[= ]\s*(.*)", line)):
        return [f"os.environ[{setting[1]!r}] = {setting[2]!r}"]
    if magic == "%run" and word.endswith(".py") and not word.startswith("-"):
        return [f"exec(compile(open({word!r}, 'rb').read(), os.path.abspath({word!r}), 'exec'))"]
    if magic == "%%writefile" and not word.startswith("-"):
        return [f"with open({word!r}, 'w', encoding='utf-8') as _: _.write({body[0]!r})"]
    return None
