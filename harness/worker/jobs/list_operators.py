"""Lists OpInfo's operators for a sweep. A server that has done so must run no script."""

from dataclasses import dataclass

from branchsmith.backends.torch_hooks import opinfo_samples

RUNS_IN_SERVER = True


@dataclass
class ListedOperator:
    name: str
    variant: str  # tells entries of one name apart
    dtypes: list[str]
    gradient_dtypes: list[str]
    has_in_place: bool
    has_out: bool
    has_errors: bool
    is_elementwise: bool
    is_delicate: bool  # other values than those of its samples may have no defined result


@dataclass
class ListOperatorsRequest:
    pass


@dataclass
class ListOperatorsReply:
    operators: list[ListedOperator]


def run(request: ListOperatorsRequest, server: object) -> ListOperatorsReply:
    return ListOperatorsReply([ListedOperator(**each) for each in opinfo_samples.operators()])
