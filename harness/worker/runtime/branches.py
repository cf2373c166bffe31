"""Which way the script's data-dependent branches went, as harness/explore/explorer.h has it."""

import ast
import functools
import linecache
from collections.abc import Iterator
from typing import Any

Record = dict[str, Any]
_Conditional = ast.If | ast.While


def outcomes(readings: list[Record], jumps: list[Record]) -> list[Record]:
    found = [
        _outcome(
            reading["file"],
            reading["line"],
            reading["position"],
            reading["taken"] != _is_negated(reading["file"], reading["line"]),
            reading["margin"],
        )
        for reading in readings
        if reading["is_truth"] and reading["line"] not in _asserted_lines(reading["file"])
    ]
    for file in {jump["file"] for jump in jumps}:
        found += _on_numbers(
            file,
            [reading for reading in readings if reading["file"] == file],
            [(jump["from"], jump["to"]) for jump in jumps if jump["file"] == file],
        )
    return found


def _outcome(file: str, line: int, position: int, taken: bool, margin: float) -> Record:
    return {
        "branch": f"{file}:{line}:{position}",
        "taken": taken,
        "margin": margin if margin < 1e300 else 1e300,
        "file": file,
        "line": line,
        "text": linecache.getline(file, line).strip(),
        "other_arm": _other_arm(file, line, taken),
    }


@functools.lru_cache(maxsize=1024)
def _other_arm(file: str, line: int, taken: bool) -> list[int]:
    for parent in ast.walk(_tree(file)):
        for block in (getattr(parent, name, None) for name in ("body", "orelse", "finalbody")):
            for index, node in enumerate(block if isinstance(block, list) else []):
                if isinstance(node, _Conditional) and line in _lines(node.test):
                    return _arm_besides(node, block[index + 1 :], taken)  # type: ignore[index]
    return []


def _arm_besides(branch: _Conditional, rest: list[ast.stmt], taken: bool) -> list[int]:
    test = branch.test
    # One operand of several does not decide where the branch goes.
    if any(isinstance(node, ast.BoolOp | ast.IfExp) for node in ast.walk(test)):
        return []
    leaves = isinstance(branch.body[-1], ast.Return | ast.Raise | ast.Continue | ast.Break)
    arm = (branch.orelse or (rest if leaves else [])) if taken else branch.body
    return [arm[0].lineno, _lines(arm[-1])[-1]] if arm else []


@functools.lru_cache(maxsize=64)
def _tree(file: str) -> ast.Module:
    try:
        return ast.parse("".join(linecache.getlines(file)))
    except SyntaxError:
        return ast.Module([], [])


def _lines(node: ast.stmt | ast.expr) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)


@functools.lru_cache(maxsize=64)
def _asserted_lines(file: str) -> set[int]:
    asserts = (node for node in ast.walk(_tree(file)) if isinstance(node, ast.Assert))
    return {line for node in asserts for line in _lines(node)}


@functools.lru_cache(maxsize=1024)
def _is_negated(file: str, line: int) -> bool:
    """In `if not x:` the tensor's truth is the opposite of the condition's."""
    tests = (node.test for node in ast.walk(_tree(file)) if isinstance(node, _Conditional))
    return any(
        isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not) and line in _lines(test)
        for test in tests
    )


def _on_numbers(
    file: str, readings: list[Record], jumps: list[tuple[int, int]]
) -> Iterator[Record]:
    """Branches on a number that came out of a tensor, which only the lines run can show."""
    read = {reading["line"] for reading in readings if not reading["is_truth"]}
    tested = {reading["line"] for reading in readings if reading["is_truth"]}
    for function in ast.walk(_tree(file)):
        if not isinstance(function, ast.FunctionDef):
            continue
        values = [
            x["value"] for x in readings if not x["is_truth"] and x["line"] in _lines(function)
        ]
        for branch in _dependent_branches(function, read):
            test = _lines(branch.test)
            if tested.intersection(test) or branch.body[0].lineno in test:
                continue
            body = range(test.stop, _lines(branch.body[-1]).stop)
            limits = [
                node.value
                for node in ast.walk(branch.test)
                if isinstance(node, ast.Constant) and isinstance(node.value, int | float)
            ]
            gaps = [abs(abs(value) - limit) for value in values for limit in limits]
            for taken in {to in body for start, to in jumps if start in test and to not in test}:
                yield _outcome(file, test.start, -1, taken, min(gaps, default=1.0))


def _dependent_branches(function: ast.FunctionDef, read: set[int]) -> list[_Conditional]:
    names: set[str] = set()

    def depends(expression: ast.expr) -> bool:
        return bool(read.intersection(_lines(expression))) or any(
            (isinstance(node, ast.Name) and node.id in names)
            or (isinstance(node, ast.Attribute) and node.attr == "tolist")
            for node in ast.walk(expression)
        )

    def is_number(expression: ast.expr) -> bool:
        """True of `x.item() + 1`, but not of a tensor made from such a number."""
        parts = [node for node in ast.walk(expression) if isinstance(node, ast.Name)]
        is_read = read.intersection(_lines(expression)) or "tolist" in ast.dump(expression)
        return depends(expression) and bool(is_read or all(part.id in names for part in parts))

    assignments = [node for node in ast.walk(function) if isinstance(node, ast.Assign)]
    for assignment in sorted(assignments, key=lambda node: node.lineno):
        if is_number(assignment.value):
            targets = (node for target in assignment.targets for node in ast.walk(target))
            names |= {
                n.id for n in targets if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
            }
    return [n for n in ast.walk(function) if isinstance(n, _Conditional) and depends(n.test)]
