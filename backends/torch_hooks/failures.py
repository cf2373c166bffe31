"""Says what part the compiler had in an exception; oracles/trace/event.h lists the answers."""

import errno
import re
import traceback
from typing import Any

from branchsmith.backends import activity
from branchsmith.backends.torch_hooks import compat

_MOST_FRAMES = 12
_MOST_CHARACTERS = 2**20
_MISSING_TOOLS = {"InvalidCxxCompiler", "TritonMissing", "GPUTooOldForTriton", "InvalidBackend"}
_MISSING_FILES = re.compile(r"fatal error: \S+ No such file|cannot find -l|No space left on device")
_REFUSALS = {"FailOnRecompileLimitHit", "RecompileError", "ConstraintViolationError"}
_REFUSING_MESSAGES = ("Detected recompile when", "torch.compile with fullgraph=True found no")
_CANNOT_CAPTURE = {"Unsupported", "UserError", "UncapturedHigherOrderOpError", "SkipFrame"}


def mark(error: Exception, forbids_breaks: bool) -> None:
    """Notes that `error` came out of the compilation of a frame."""
    names = {base.__name__ for base in type(error).__mro__}
    if forbids_breaks and names & _CANNOT_CAPTURE:
        origin = "refusal"
    elif "TorchRuntimeError" in names or not names & {"TorchDynamoException", "AssertionError"}:
        origin = "wrapped"
    else:
        origin = "compiler"
    vars(error)["branchsmith_origin"] = origin


def outcome_of(error: Exception) -> str:
    """What becomes of a frame whose compilation raised `error`."""
    if re.search(r"recompile.limit", f"{type(error).__name__} {str(error)[:80]}", re.IGNORECASE):
        return "limit"
    return "fallback" if isinstance(error, compat.errors.Unsupported) else "failed"


def is_asked_for(error: BaseException) -> bool:
    """Whether torch refuses a call because the script has told it to, as by `fullgraph`."""
    return _origin(error) == "refusal"


def describe(error: BaseException | None) -> dict[str, Any]:
    if error is None:
        return {}
    lines = [line.strip() for line in _text(error).splitlines() if line.strip()]
    # The first line of the compiler's errors only says where it failed.
    has_preamble = bool(lines) and lines[0].endswith((":", "fake tensor call"))
    # The error of a process that torch has spawned is a whole traceback.
    is_relayed = lines[1:2] == ["Traceback (most recent call last):"]
    message = " ".join([lines[0], lines[-1]] if is_relayed else lines[: 1 + has_preamble])
    shown = re.sub(r"^.*failed to run FX node.*?\): got ", "", message)[:400]
    place = _place_of_bare_assertion(error)
    origin = _origin(error)
    inner = activity.stated_refusal(error) or vars(error).get("inner_exception") or error
    return {
        "type": type(error).__name__,
        "message": f"{shown} {place}".strip(),
        "place": place,
        "cause_message": activity.headline(_text(inner)),
        "bases": [base.__name__ for base in type(error).__mro__],
        "origin": origin,
        "cause": _cause(error, message),
        "root_cause": _root_cause(error, shown),
        "traceback": _traceback(error) if _is_from_library(error) else "",
    }


def _root_of(error: BaseException) -> BaseException:
    """The C++ compiler's words lie in an error whose own cause has only the command."""
    *causes, root = activity.causes(error)
    return next((each for each in causes if type(each).__name__ == "CppCompileError"), root)


def _root_cause(error: BaseException, shown: str) -> str:
    root = _root_of(error)
    if type(root).__name__ == "CppCompileError":
        return "".join(re.findall(r"error: (.*)", _text(root))[:1])[:200]
    line = activity.headline(_text(root))
    return "" if root is error or line[:60] in shown else f"{type(root).__name__}: {line}"


def _is_from_library(error: BaseException) -> bool:
    """Whether it has come out of a compilation or a compiled graph, and not the script alone."""
    files = (frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__))
    return any(file.endswith("_dynamo/eval_frame.py") for file in files)


def _traceback(error: BaseException) -> str:
    """Of the root cause, without the frames of branchsmith and those that lead to Dynamo."""
    root = _root_of(error)
    frames = list(traceback.walk_tb(root.__traceback__))[-_MOST_FRAMES:]
    summary = traceback.StackSummary.extract(
        each for each in frames if not each[0].f_code.co_filename.startswith(compat.OWN_FOLDERS)
    )
    return "".join([*summary.format(), f"{type(root).__name__}: {_text(root)[:2000]}"])


def _place_of_bare_assertion(error: BaseException) -> str:
    """Where a library's `assert` without a message failed, since only that identifies it."""
    failed = vars(error).get("inner_exception") or error
    if type(failed) is not AssertionError or failed.args or failed.__traceback__ is None:
        return ""
    *_, (frame, line) = traceback.walk_tb(failed.__traceback__)
    code = frame.f_code
    _, is_library, file = code.co_filename.rpartition("-packages/")
    return f"raised in {file}, {code.co_name}, line {line}" if is_library else ""


def _cause(error: BaseException, message: str) -> str:
    if inner := vars(error).get("inner_exception"):
        # Inductor wraps what a lowering raises once more, and hides it as the cause.
        is_lowerings = type(inner).__name__ == "LoweringException"
        is_refused = is_lowerings and isinstance(inner.__context__, RuntimeError)
        return "RuntimeError" if is_refused else type(inner).__name__
    # An internal error starts its message with the type of the one that it stands for.
    return message.partition(":")[0]


def _text(error: BaseException) -> str:
    try:
        return activity.without_colours(str(error)[:_MOST_CHARACTERS])
    except Exception:
        return "(its message cannot be read)"


def _origin(error: BaseException) -> str:
    if type(error).__name__ in _REFUSALS or _text(error).startswith(_REFUSING_MESSAGES):
        return "refusal"
    for cause in activity.causes(error):
        name = type(cause).__name__
        lacks_files = name == "CppCompileError" and _MISSING_FILES.search(_text(cause))
        lacks_room = isinstance(cause, OSError) and cause.errno in (errno.ENOSPC, errno.EROFS)
        if name in _MISSING_TOOLS or lacks_files or lacks_room:
            return "setup"
    if activity.stated_refusal(error) or vars(error).get("branchsmith_is_outside_contract"):
        return "declined"
    if "inner_exception" not in vars(error):
        return str(vars(error).get("branchsmith_origin", "program"))
    inner = vars(error)["inner_exception"]
    if isinstance(inner, ImportError):
        return "setup"
    return "declined" if isinstance(inner, NotImplementedError) else "compiler"
