"""A script's syntax tree, as harness/reduce/syntax.h describes it."""

import ast
import itertools
import warnings
from dataclasses import dataclass
from typing import Any

from branchsmith.worker.jobs.messages import Record, SyntaxNode

RUNS_IN_SERVER = True
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass
class ParseRequest:
    path: str
    keeps_spelling: bool = False  # for a file in UTF-8


@dataclass
class ParseReply:
    source: str  # as `ast.unparse` spells it, unless its spelling is kept
    nodes: list[SyntaxNode]


def run(request: ParseRequest, server: object) -> ParseReply:
    with open(request.path, "rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        data = file.read()
        source = (
            data.decode() if request.keeps_spelling else _spelled(ast.parse(data, request.path))
        )
        tree = ast.parse(source)
    starts = [0, *itertools.accumulate(len(line) + 1 for line in source.encode().split(b"\n"))]
    reply = ParseReply(source, [])
    _flatten(tree, "", -1, starts, reply.nodes)
    return reply


def _spelled(module: ast.Module) -> str:
    """One statement to a line, without comments, docstrings or a needless `pass`."""
    for node in ast.walk(module):
        for field in ("body", "orelse", "finalbody"):
            block = getattr(node, field, None)
            if isinstance(block, list) and block:
                is_needed = field == "body" or (field == "finalbody" and not vars(node)["handlers"])
                block[:] = list(filter(_does_something, block)) or [ast.Pass()] * is_needed
    parts = [
        f"\n{ast.unparse(each)}\n" if isinstance(each, _DEFINITIONS) else ast.unparse(each)
        for each in module.body
    ]
    return "\n".join(parts).replace("\n\n\n", "\n\n").replace(":\n\n", ":\n").strip() + "\n"


def _does_something(statement: ast.stmt) -> bool:
    is_constant = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return not is_constant and not isinstance(statement, ast.Pass)


def _name_of(node: Any) -> str:
    if isinstance(node, ast.Constant):
        return type(node.value).__name__
    if isinstance(node, ast.alias):
        return node.asname or node.name.partition(".")[0]
    if isinstance(node, ast.Global | ast.Nonlocal):
        return " ".join(node.names)
    if isinstance(node, ast.BinOp | ast.AugAssign | ast.UnaryOp | ast.Compare):
        return type(node.ops[0] if isinstance(node, ast.Compare) else node.op).__name__
    names = (getattr(node, field, None) for field in ("id", "attr", "arg", "name"))
    return next((name for name in names if isinstance(name, str)), "")


def _flatten(node: Any, field: str, parent: int, starts: list[int], nodes: list[Record]) -> None:
    index = len(nodes)
    record = {"kind": type(node).__name__, "field": field, "parent": parent, "name": _name_of(node)}
    record["is_target"] = isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
    nodes.append(record)
    for name, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and (child._fields or child._attributes):
                _flatten(child, name, index, starts, nodes)
    if hasattr(node, "lineno"):
        record["begin"] = starts[node.lineno - 1] + node.col_offset
        record["end"] = starts[node.end_lineno - 1] + node.end_col_offset
