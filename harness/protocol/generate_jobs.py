"""Prints the driver's structs for the dataclasses of harness/worker/jobs/. The build runs it."""

import ast
from pathlib import Path

JOBS = Path(__file__).parents[1] / "worker" / "jobs"
TYPES = {"str": "std::string", "float": "double", "list": "std::vector", "dict": "std::map"}

classes: dict[str, ast.ClassDef] = {}
jobs: dict[str, str] = {}  # what a request's struct says of its job, by its name
structs: dict[str, str] = {}  # each after those that it needs


def read(file: Path) -> None:
    for node in ast.parse(file.read_bytes()).body:
        match node:
            case ast.Assign(
                [ast.Name(name)], ast.Subscript(ast.Name("Annotated"), ast.Tuple(both))
            ):
                TYPES[name] = ast.literal_eval(both[1])
            case ast.ClassDef(name, decorator_list=[_]) if not name.startswith("_"):
                classes[name] = node
            case ast.FunctionDef("run", ast.arguments(args=[request, _]), returns=ast.Name(reply)):
                job = f'static constexpr const char* kJob = "{file.stem}";'
                jobs[ast.unparse(request).split()[-1]] = f"{job} using Reply = struct {reply};"


def type_of(annotation: ast.expr) -> str:
    if isinstance(annotation, ast.Subscript):
        items = getattr(annotation.slice, "elts", [annotation.slice])
        return f"{type_of(annotation.value)}<{', '.join(map(type_of, items))}>"
    name = ast.unparse(annotation)
    return define(name) if name in classes else TYPES.get(name, name)


def fields_of(name: str, with_inherited: bool) -> list[ast.AnnAssign]:
    bases = classes[name].bases if with_inherited else []
    inherited = [field for base in bases for field in fields_of(ast.unparse(base), True)]
    return inherited + [node for node in classes[name].body if isinstance(node, ast.AnnAssign)]


def define(name: str) -> str:
    """A reply keeps its base. A request repeats its fields, so that each can be named in braces."""
    is_reply = name.endswith("Reply")
    base = f" : {next(map(type_of, classes[name].bases), 'Ending')}" if is_reply else ""
    lines = [f"struct {name}{base} {{", jobs.get(name, "")]
    for field in fields_of(name, with_inherited=not is_reply):
        default = ast.unparse(field.value).lower() if field.value else ""
        default = default if default.lstrip("-").isalnum() else ""
        lines.append(f"{type_of(field.annotation)} {ast.unparse(field.target)}{{{default}}};")
    names = ", ".join(ast.unparse(field.target) for field in fields_of(name, with_inherited=True))
    structs.setdefault(name, "\n  ".join([*lines, f"BRANCHSMITH_FIELDS({names})"]) + "\n};")
    return name


for job_file in sorted(JOBS.glob("*.py")):
    read(job_file)
for class_name in classes:
    define(class_name)
print(*structs.values(), sep="\n")
