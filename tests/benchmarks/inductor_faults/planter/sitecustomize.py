"""Plants faults in torch by editing its modules' source as they are imported.

Put this folder on PYTHONPATH and list fault files in PLANTED_FAULTS, separated by os.pathsep.
Inductor's cache keys ignore the edits: give each set of faults its own TORCHINDUCTOR_CACHE_DIR,
or set TORCHINDUCTOR_FX_GRAPH_CACHE=0 and TORCHINDUCTOR_AUTOGRAD_CACHE=0.
"""

import os
import re
import sys
from importlib.machinery import PathFinder, SourceFileLoader
from pathlib import Path

FAULTS = {}  # module name -> [(fault file, old, new)]


def read_fault(path):
    import tomllib  # Needs Python 3.11, so only when there is something to plant.

    header = re.search(r"(?ms)^# /// fault\n(.*?)^# ///$", Path(path).read_text("utf-8"))
    if not header:
        raise ValueError("no '# /// fault' header")
    fault = tomllib.loads(re.sub(r"(?m)^# ?", "", header[1]))
    FAULTS.setdefault(fault["module"], []).append((path, fault["old"], fault["new"]))


class Loader(SourceFileLoader):
    def get_code(self, name):
        # The inherited method would read and write .pyc files.
        source = self.get_source(name)
        for path, old, new in FAULTS[name]:
            if (count := source.count(old)) != 1:
                # Not an ImportError, which torch swallows in places.
                raise RuntimeError(f"cannot plant {path}: `old` occurs {count} times in {name}")
            source = source.replace(old, new)
        return self.source_to_code(source, self.path)


class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        spec = PathFinder.find_spec(name, path, target) if name in FAULTS else None
        if spec:
            spec.loader = Loader(name, spec.origin)
        return spec


for file in filter(None, os.environ.get("PLANTED_FAULTS", "").split(os.pathsep)):
    try:
        read_fault(file)
    except Exception as error:
        # Python would only warn of an ordinary exception here, and run on without the faults.
        sys.exit(f"cannot plant {file}: {error!r}")
if FAULTS:
    sys.meta_path.insert(0, Finder)
