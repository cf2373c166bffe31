"""Tells a backend's own use of torch.compile from the script's. A reproducer holds a copy."""

import sys
import types


def backend_depth() -> int:
    """How many calls on the stack have handed a graph to a backend, or run what it returned."""
    depth = 0
    frame: types.FrameType | None = sys._getframe()
    while frame:
        if frame.f_globals.get("__name__", "").startswith("torch._dynamo."):
            name = frame.f_code.co_name
            purpose = getattr(frame.f_locals.get("self"), "msg", "") if name == "_fn" else ""
            depth += name == "call_user_compiler" or "Dynamo-compiled graph" in str(purpose)
        frame = frame.f_back
    return depth


def is_tracing() -> bool:
    """Whether Dynamo is at work on a frame, during which it runs some of the user's functions."""
    frame: types.FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__name__") != "torch._dynamo.convert_frame":
        frame = frame.f_back
    return frame is not None
