"""Runs a file as Python would, such as a reproducer."""

from dataclasses import dataclass

from branchsmith.backends.torch_hooks import failures, patches
from branchsmith.worker.jobs.messages import ScriptReply, ScriptRequest
from branchsmith.worker.runtime import script
from branchsmith.worker.runtime.job_steps import Host


@dataclass(kw_only=True)
class RunPlainRequest(ScriptRequest):
    pass


def run(request: RunPlainRequest, host: Host) -> ScriptReply:
    run = request.run
    patches.use(run.patches)
    return ScriptReply(raised=failures.describe(script.run(run.script, "", [], run.home)))
