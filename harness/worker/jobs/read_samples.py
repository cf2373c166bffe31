"""Gives a sweep the samples of one operator. A server that has done so must run no script."""

from dataclasses import dataclass, field

from branchsmith.backends.torch_hooks import opinfo_samples
from branchsmith.worker.jobs.read_catalogue import CatalogueOperand

RUNS_IN_SERVER = True


@dataclass
class SampleResult:
    dtype: str
    shape: list[int]


@dataclass
class OperatorSample:
    call: str  # an expression, in which `$a0` is the first operand
    operands: list[CatalogueOperand]
    in_place: str = ""
    results: list[SampleResult] = field(default_factory=list)  # none unless all are tensors
    is_sequence: bool = False
    is_random: bool = False


@dataclass
class ReadSamplesRequest:
    number: int  # of the operator, as they are listed
    dtype: str  # empty for the inputs that must raise an error


@dataclass
class ReadSamplesReply:
    samples: list[OperatorSample]


def run(request: ReadSamplesRequest, server: object) -> ReadSamplesReply:
    number, dtype = request.number, request.dtype
    read = opinfo_samples.samples(number, dtype) if dtype else opinfo_samples.erring_samples(number)
    return ReadSamplesReply([OperatorSample(**each) for each in read])
