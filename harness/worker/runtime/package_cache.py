"""Builds each AOTInductor package once for all runs of a script, since a build takes long."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch.utils import _pytree as pytree

from branchsmith.worker import _native
from branchsmith.worker.jobs.messages import ScriptRun
from branchsmith.worker.standalone.children import describe_process


def for_run(run: ScriptRun) -> Callable[[Any, Any], Any]:
    """Gives what `settings.build_package` is. The script sets Inductor's options alike in each
    run, but may set others in each of its processes."""
    digest = hashlib.sha256(repr((run.script, run.module, run.arguments, run.patches)).encode())

    def build_package(build: Any, program: Any) -> Any:
        digest.update(os.fsencode(describe_process()))
        digest.update(b"" if run.module else Path(run.script).read_bytes())
        digest.update(f"{program.graph_module.code} {program.range_constraints}".encode())
        inputs = [x.meta.get("val") for x in program.graph.find_nodes(op="placeholder")]
        strides = [x.stride() for x in inputs if torch.is_tensor(x)]
        digest.update(f"{inputs} {strides} {build.keywords.get('inductor_configs')}".encode())
        for value in pytree.tree_leaves((program.state_dict, program.constants)):
            if type(value) not in (torch.Tensor, torch.nn.Parameter):
                return build()
            digest.update(_native.bytes_of(value))
        wanted = build.keywords.get("package_path")
        if not isinstance(wanted, str | os.PathLike | None):
            return build()
        kept = Path(run.folder, f"package-{digest.hexdigest()}.pt2")
        if not kept.exists():
            shutil.copyfile(built := build(), draft := kept.with_suffix(f".{os.getpid()}"))
            draft.replace(kept)
            return built
        wanted = wanted or os.path.join(tempfile.mkdtemp(dir=run.folder), "model.pt2")
        Path(wanted).parent.mkdir(parents=True, exist_ok=True)
        return shutil.copyfile(kept, wanted)

    return build_package
