"""A compiled run that says which passes, patterns, decompositions and lowerings it uses."""

from dataclasses import dataclass, field

from branchsmith.backends.torch_hooks import compat, component_use
from branchsmith.worker.jobs.messages import ScriptReply, SuspicionRequest
from branchsmith.worker.runtime.job_steps import Host
from branchsmith.worker.runtime.script_job import run_script
from branchsmith.worker.runtime.up_to_event import UpToEvent


@dataclass
class UsedMember:
    component: str
    name: str
    label: str  # follows the component's name in a report


@dataclass(kw_only=True)
class ListComponentsRequest(SuspicionRequest):
    pass


@dataclass(kw_only=True)
class ListComponentsReply(ScriptReply):
    members: list[UsedMember] = field(default_factory=list)


def run(request: ListComponentsRequest, host: Host) -> ListComponentsReply:
    return run_script(_Listing, request, ListComponentsReply(), host)


class _Listing(UpToEvent):
    def __init__(self, request: ListComponentsRequest, reply: ListComponentsReply) -> None:
        super().__init__(request, reply)
        self.members, self.runs_eagerly = reply.members, False
        compat.align_random_stream()
        component_use.watch(self.note)

    def note(self, component: str, name: str, label: str) -> None:
        if (member := UsedMember(component, name, label)) not in self.members:
            self.members.append(member)
