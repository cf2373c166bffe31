"""Jupyter's names for the results of earlier cells: `_`, `__`, `___`, `Out[n]` and `_n`."""

import ast
import re
import warnings

_NAME = re.compile(r"_{1,3}|_\d+|_oh|Out")
# As in IPython, the underscores are left alone once the notebook has assigned to one of them.
PRELUDE = """\
Out = _oh = {}
_ = __ = ___ = ''
_latest_results = {'_': _, '__': __, '___': ___}
def _keep_result(count, result):
    if result is not None and result is not _oh:
        names, latest = globals(), _latest_results
        are_ours = all(names.get(name, value) is value for name, value in latest.items())
        latest.update(_=result, __=latest['_'], ___=latest['__'])
        names.update(latest if are_ours else {})
        names[f'_{count}'] = _oh[count] = result
""".splitlines()


def are_read_in(cell: list[str]) -> bool:
    return any(
        isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and _NAME.fullmatch(node.id)
        for statement in _statements(cell)
        for node in ast.walk(statement)
    )


def keeping_result(cell: list[str], count: int) -> list[str]:
    """A cell's result is its last statement, if that is an expression without a semicolon."""
    last = next(reversed(_statements(cell)), None)
    if not isinstance(last, ast.Expr):
        return cell
    # Columns count bytes.
    lines = [line.encode() for line in cell]
    if lines[(last.end_lineno or 0) - 1][last.end_col_offset :].lstrip().startswith(b";"):
        return cell
    first, column = lines[last.lineno - 1], last.col_offset
    lines[last.lineno - 1] = first[:column] + b"_cell_result = " + first[column:]
    return [*map(bytes.decode, lines), f"_keep_result({count}, _cell_result)"]


def _statements(cell: list[str]) -> list[ast.stmt]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse("\n".join(cell)).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []  # Running the script reports it, with its line.
