"""What the requests and replies of several jobs are made of.

harness/protocol/generate_jobs.py turns the dataclasses of this folder into the driver's structs.
"""

from dataclasses import dataclass, field
from typing import Annotated, Any

from branchsmith.backends import registry

Record = dict[str, Any]

# These are declared in C++, under the name in quotes.
Attempt = Annotated[Record, "explore::Attempt"]
BackendWork = Annotated[Record, "BackendWork"]
BranchOutcome = Annotated[Record, "explore::Outcome"]
CallGraph = Annotated[Record, "CallGraph"]
Divergence = Annotated[Record, "Divergence"]
ExportedGraph = Annotated[Record, "ExportedGraph"]
Frame = Annotated[Record, "oracles::Frame"]
FunctionTotals = Annotated[Record, "oracles::FunctionTotals"]
Hash = Annotated[int, "std::uint32_t"]
Judgement = Annotated[Record, "oracles::Judgement"]
LazyIterator = Annotated[Record, "oracles::LazyIterator"]
MarkReached = Annotated[Record, "oracles::MarkReached"]
DrawReading = Annotated[Record, "oracles::DrawReading"]
Nudge = Annotated[Record, "oracles::Nudge"]
Patch = Annotated[dict[str, str], "Patch"]
Pipeline = Annotated[registry.Pipeline, "Pipeline"]
Place = Annotated[Record, "Place"]
Promises = Annotated[Record, "oracles::Promises"]
Raised = Annotated[Record, "oracles::Raised"]
Site = Annotated[Record, "oracles::Site"]
Submodule = Annotated[Record, "Submodule"]
SyntaxNode = Annotated[Record, "SyntaxNode"]
Timing = Annotated[Record, "Timing"]


class JobFailed(Exception):
    """branchsmith could not do the job. The message is shown to the user."""


@dataclass(kw_only=True)
class ScriptRun:
    script: str
    module: str  # run as by `python -m`, instead of a script
    arguments: list[str]
    home: str  # the script that this one stands in for, whose path and folder it is given
    pipeline: Pipeline  # empty for the script's own backend
    fresh: bool = True  # in a child that runs nothing else
    timeout: float = 60
    rules: list[str]  # the documented differences to switch off
    captures_reference: bool = False  # the eager side goes through Dynamo, with the backend "eager"
    explore_at: int = -1  # this event is followed by `variants` instead of the rest of the script
    variants: list[str]
    replays: str  # the file of clock readings and entropy that the script is given, if any
    logs: str  # the file to which those that it gets are added, if any
    # For a generated program of one graph, whose calls share no state: a name for that graph.
    dense_name: str
    drained: list[LazyIterator]  # run to their ends within their calls
    # By process, the calls that torch or an exported program refuses, and so does on both sides.
    refused: dict[str, list[int]]
    max_calls: int = 0  # if not 0, each process ends before it makes more
    ranks: int = 0  # if not 0, torch's launcher starts the script this many times
    has_processes: bool = False  # its other processes make compiled calls, so none may stop early
    has_own_generator: bool = False  # Inductor is not set to draw from eager's generator
    patches: list[Patch]  # to torch, on the compiled side
    lists_traits: bool = False  # of each graph, in its frame
    folder: str  # the worker's, which it fills in itself


@dataclass(kw_only=True)
class ScriptRequest:
    run: ScriptRun


@dataclass(kw_only=True)
class ScriptReply:
    raised: Raised = field(default_factory=dict)
    error_site: Site = field(default_factory=dict)
    has_error_of_child: bool = False  # those two are another process's, which has made it fail
    ignored_error: str = ""  # of another process, which has not made this one fail
    calls: int = 0
    refused_calls: int = 0  # by exported programs and packages
    backward_events: list[int] = field(default_factory=list)
    processes: int = 0  # besides the first, that made compiled calls
    exported: int = 0  # programs and packages that were called
    refusals: dict[str, int] = field(default_factory=dict)  # by process, the first that is new
    unobserved: list[str] = field(default_factory=list)  # compiled code that has no eager side
    threads: int = 0  # that made compiled calls
    backends: list[str] = field(default_factory=list)
    judgement: Judgement = field(default_factory=dict)
    obstacle: Judgement = field(default_factory=dict)  # replaces it if the run shows nothing
    backend_work: BackendWork = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # on what could not be run or exported
    lacked_input: bool = False  # the script read stdin, which was empty
    uses_gpu: bool = False
    backend_takes_entropy: bool = False  # in the user's own code, so its runs may differ
    raising_events: list[int] = field(default_factory=list)  # in a comparison
    # Those of the documented rules that it has seen, each with the first event at which it did.
    preconditions: dict[str, int] = field(default_factory=dict)


@dataclass
class FactsReply:
    facts: dict[str, str]  # such as the version of torch


@dataclass
class Suspicion:
    """Where to look for the first node that diverges.

    Graphs are numbered from 0 as they are captured, and so are the nodes that compute a tensor.
    """

    event: int = 0
    graph: int = -1  # for all of them
    first: int = 0
    last: int = -1  # for the graph's own last
    gradients: bool = False  # these three say what else counts as diverging
    strides: bool = False
    errors: bool = False


@dataclass(kw_only=True)
class SuspicionRequest(ScriptRequest):
    suspicion: Suspicion
