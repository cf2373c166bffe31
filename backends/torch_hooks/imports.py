"""Patches a module without the cost of importing it. A reproducer holds a copy."""

from collections.abc import Callable
from typing import Any


def when_imported(name: str, then: "Callable[[Any], object]") -> None:
    """Calls `then` with the module. Its source also runs by itself, as Python starts."""
    import importlib.util
    import sys

    class Finder:
        is_searching = False

        def find_spec(self, wanted: str, *where: object) -> "Any":
            if wanted != name or self.is_searching:
                return None
            self.is_searching = True
            try:
                spec: Any = importlib.util.find_spec(name)
            finally:
                self.is_searching = False
            if spec is None:
                return None
            run = spec.loader.exec_module

            def exec_module(module: object) -> None:
                sys.meta_path.remove(self)
                run(module)
                then(module)

            spec.loader.exec_module = exec_module
            return spec

    if name in sys.modules:
        then(sys.modules[name])
    else:
        sys.meta_path.insert(0, Finder())
