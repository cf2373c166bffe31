"""A backend's contract, who has run each graph, and faults that show in every graph."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
SCRIPT = """\
import torch, young
def {name}(graph, inputs): return ({backend})(graph, inputs)
def compile(f): return torch.compile(f, backend={name})
x = torch.arange(12.0).view(3, 4) / 7 + 1
y = x + 1
noise = torch.randn(200, 12, generator=torch.Generator().manual_seed(0))
{body}
"""
ADD = "compile(lambda x, y: torch.sub(x, y, alpha=3) + x)"
# By clause: its value, a backend that needs it given one that it wraps, and a script.
CLAUSES = {
    "inference_only": ("true", "changing(young.without_gradients, {})", "(x.requires_grad_(), y)"),
    "returns_copies": ("true", "changing(young.as_copies, {})", "(x.t(), y.t())"),
    "reuses_results": ("true", "reusing({})", "; kept = f(x, y), f(y, x)"),
    "precision": ('"bfloat16"', "changing(young.in_bfloat16, {})", "(x, y)"),
}
REFUSING = "lambda *_: (_ for _ in ()).throw({})"
IN_PART = "lambda graph, _: lambda x: (young.unseen(torch.sin)(x).cos(),)"
# By name: a contract, a backend and a script.
OTHERS = {
    "unwritten": (
        "writes_inputs = false",
        "young.changing(young.on_copies)",
        "compile(lambda x: x.add_(1) * 2)(x)",
    ),
    "unwritten_temporary": (
        "writes_inputs = false",
        "young.changing(young.on_copies)",
        "def f(x):\n"
        "    ys = [x + 1]\n"
        "    torch._dynamo.graph_break()\n"
        "    ys[0].mul_(2)\n"
        "    return ys\n"
        "compile(f)(x)",
    ),
    **{
        f"narrowed_view_{name}": (
            contract,
            f"lambda *_: lambda x: [x.t().{cast}().double()]",
            "compile(lambda x: x.t())(x.double() / 3)",
        )
        for name, contract, cast in [
            ("unstated", "returns_copies = true", "float"),
            ("stated", 'returns_copies = true\nprecision = "float32"', "float"),
            ("with_fault", 'returns_copies = true\nprecision = "float32"', "half"),
        ]
    },
    "copied_view": (
        "returns_copies = true",
        "young.changing(young.as_copies, young.dropping_alpha)",
        "compile(lambda x, y: torch.sub(x.t(), y.t(), alpha=3))(x, y)",
    ),
    "wrong_before_unwritten": (
        "writes_inputs = false",
        "young.changing(young.on_copies, young.dropping_alpha)",
        "compile(lambda x, y: torch.sub(x, y, alpha=3))(x, y), compile(lambda x: x.add_(1))(x)",
    ),
    "miswritten": (
        "writes_inputs = false",
        "young.dropping_alpha",
        "compile(lambda x, y: x.sub_(y, alpha=2).shape)(x, y)",
    ),
    "backward": (
        "inference_only = true",
        "young.for_inference",
        "w = torch.ones(1, requires_grad=True)\n"
        "(compile(torch.sin)(x.requires_grad_()) * w).sum().backward()",
    ),
    "refusal": (
        'declines = [{ type = "ValueError", pattern = "^no kernel" }]',
        REFUSING.format("ValueError('no kernel for sin')"),
        "compile(torch.sin)(x)",
    ),
    "other_error": (
        'declines = [{ type = "ValueError", pattern = "^no kernel" }]',
        REFUSING.format("ValueError('out of registers')"),
        "compile(torch.sin)(x)",
    ),
    "wrapped_error": (
        "",
        "fail",
        "def fail(*_):\n"
        "    try: int('a')\n"
        "    except ValueError as error: raise OSError('\\x1b[31mstep 2\\x1b[0m') from error\n"
        "compile(torch.sin)(x)",
    ),
    **{
        name: (contract, f"young.{backend}", "compile(lambda x: x.sum(1))(noise.half())")
        for name, contract, backend in [
            ("narrow_unstated", "", "summing_in_steps(0)"),
            ("narrow_stated", "narrow_steps = true", "summing_in_steps(0)"),
            ("narrow_with_fault", "narrow_steps = true", "summing_in_steps(1)"),
        ]
    },
    **{
        f"cancelling_{name}": (
            contract,
            f"lambda *_: lambda x: [x / 2 * ({one} + (x * 0.5**0.5).erf())]",
            "compile(lambda x: torch.nn.functional.gelu(x))(-2 * x.half())",
        )
        for name, contract, one in [
            ("unstated", "", 1),
            ("stated", "narrow_steps = true", 1),
            ("with_fault", "narrow_steps = true", 1.01),
        ]
    },
    "own": ("own_kernels = true", "young.correct", "compile(torch.sin)(x)"),
    "own_write": ("own_kernels = true", "young.correct", "compile(lambda x: x.sin_())(x)"),
    "idle_write": ("own_kernels = true", "young.idle", "compile(lambda x: x.copy_(y))(x)"),
    "idle": ("own_kernels = true", "young.patchy", "compile(torch.cos)(x)"),
    "in_part": ("own_kernels = true", IN_PART, "compile(lambda x: x.sin().cos())(x)"),
    "one_of_two": (
        "own_kernels = true",
        "young.patchy",
        "compile(lambda x: x.cos())(x), compile(lambda x: x.abs())(x)",
    ),
}


@pytest.fixture(scope="module")
def checked(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("contracts")
    scripts = dict(OTHERS)
    for clause, (value, backend, call) in CLAUSES.items():
        body, stated = f"f = {ADD}{call}", f"{clause} = {value}"
        needing, faulty = (f"young.{backend.format(f'young.{x}')}" for x in ("correct", "patchy"))
        scripts[f"{clause}_unstated"] = ("", needing, body)
        scripts[f"{clause}_stated"] = (stated, needing, body)
        scripts[f"{clause}_with_fault"] = (stated, faulty, body)
    contracts = ""
    for name, (contract, backend, body) in scripts.items():
        (folder / f"{name}.py").write_text(SCRIPT.format(name=name, backend=backend, body=body))
        contracts += f"[tool.branchsmith.contracts.{name}]\n{contract}\n"
    (folder / "pyproject.toml").write_text(contracts)
    return run("check", ".", "--json", "-j1", cwd=folder, PYTHONPATH=str(HERE))


@pytest.mark.parametrize("clause", [*CLAUSES, "narrow", "cancelling", "narrowed_view"])
def test_a_clause_allows_its_own_difference_and_no_other(checked, clause):
    cases = [checked.case(f"{clause}_{x}") for x in ("unstated", "stated", "with_fault")]
    assert [case["verdict"] for case in cases] == ["differ", "agree", "differ"]
    assert cases[2]["findings"][0]["title"] == "result has another value"


@pytest.mark.parametrize(
    ("name", "verdict", "why"),
    [
        ("unwritten", "inconclusive", "it does not write to its inputs"),
        ("unwritten_temporary", "inconclusive", "it does not write to its inputs"),
        ("wrong_before_unwritten", "differ", ""),
        ("miswritten", "differ", ""),
        ("backward", "inconclusive", "it is for inference only"),
        ("refusal", "inconclusive", "no kernel for sin"),
        ("other_error", "differ", ""),
        ("idle", "inconclusive", "the backend ran none of the graphs itself"),
        ("idle_write", "inconclusive", "the backend ran none of the graphs itself"),
    ],
)
def test_what_was_not_compared_is_no_pass(checked, name, verdict, why):
    case = checked.case(name)
    assert case["verdict"] == verdict and why in case["why"]


def test_a_view_that_the_contract_lets_it_copy_is_not_blamed(checked):
    (found,) = checked.case("copied_view")["findings"]
    assert found["diverges"]["operator"] == "sub"


@pytest.mark.parametrize(
    ("name", "runs"),
    [
        ("own", [("backend", [])]),
        ("own_write", [("backend", [])]),
        ("in_part", [("both", ["cos"])]),
        ("one_of_two", [("eager", ["cos"]), ("backend", [])]),
    ],
)
def test_it_says_who_ran_each_graph(checked, name, runs):
    case = checked.case(name)
    assert case["verdict"] == "agree"
    assert [(each["by"], each["kernels"]) for each in case["graph_runs"]] == runs


def test_an_error_keeps_its_root_cause_without_colours(checked):
    (found,) = checked.case("wrapped_error")["findings"]
    assert found["root_cause"].startswith("ValueError: invalid literal for int()")
    assert "OSError: step 2" in found["compiled"] and ", in fail\n" in found["traceback"]


@pytest.fixture(scope="module")
def young(run):
    def young(command, backend, *flags, cwd=None):
        flags = ("--backend", f"young:{backend}", "--json", *flags)
        return run(command, *flags, cwd=cwd, PYTHONPATH=str(HERE))

    return young


def test_programs_keep_within_the_contract_of_a_callable(young):
    flags = ("--backend-option", "level=2", "--seed", "1", "--runs", "40", "-j1")
    outcome = young("fuzz", "declared", *flags)
    assert [found["title"] for found in outcome.json["findings"] if found["fails"]] == []
    assert (outcome.status, outcome.json["reached"]["mul"]) == (0, ["float32"])


@pytest.mark.parametrize(
    ("clause", "message"),
    [
        ("inference = true", "'inference' is not one of "),
        ("dtypes = ['float']", "'dtypes' has \"float\", which is not a dtype"),
        ("declines = [{ type = 'OSError', pattern = '(' }]", "has a wrong pattern '('"),
        ("imports = ['not_there']", "No module named 'not_there'"),
    ],
)
def test_a_wrong_contract_is_refused(young, tmp_path, clause, message):
    (tmp_path / "pyproject.toml").write_text(
        f'[tool.branchsmith.contracts."young:correct"]\n{clause}'
    )
    outcome = young("fuzz", "correct", "--runs", "1", cwd=tmp_path)
    assert outcome.status == 2 and message in outcome.stderr


def test_doctor_drafts_a_contract(young):
    contract = young("doctor", "for_inference").json["contract"]
    assert contract == {"inference_only": True, "returns_copies": True, "own_kernels": True}


def test_doctor_drafts_the_error_by_which_a_backend_declines(young):
    contract = young("doctor", "only_adding").json["contract"]
    assert contract["declines"] == [{"type": "Unsupported", "pattern": "young: cannot lower"}]


def test_doctor_does_not_take_every_crash_for_declining(young):
    assert "declines" not in young("doctor", "crashing_unless_adding").json["contract"]


def test_a_bystander_is_not_blamed(young, tmp_path):
    script = "import torch\ntorch.compile(lambda x: x.relu() * 2)(torch.tensor([torch.nan, 1]))"
    (tmp_path / "relu.py").write_text(script)
    (found,) = young("check", "shy", "relu.py", cwd=tmp_path).json["findings"]
    assert found["diverges"]["operator"] == "relu"


FUZZ = ("--operators", "add,sub", "--dtypes", "float32", "--seed", "1", "--runs", "40", "-j1")


@pytest.mark.slow
def test_programs_leave_out_a_keyword_that_the_backend_declines(young, tmp_path):
    def declined():
        outcome = young("fuzz", "without_alpha", "--focus", "pointwise", *FUZZ, cwd=tmp_path)
        assert outcome.json["stats"]["programs"] == 40
        return [case["verdict"] for case in outcome.json["cases"]].count("inconclusive")

    assert declined() > 0
    assert young("doctor", "without_alpha").json["contract"]["without_keywords"] == ["alpha"]
    (tmp_path / "pyproject.toml").write_text(
        '[tool.branchsmith.contracts."young:without_alpha"]\nwithout_keywords = ["alpha"]'
    )
    assert declined() == 0


@pytest.mark.slow
def test_doctor_does_not_excuse_a_keyword_that_is_ignored(young):
    assert "without_keywords" not in young("doctor", "dropping_alpha").json["contract"]


def test_the_search_goes_on_behind_a_fault_in_every_graph(young):
    outcome = young("fuzz", "reusing_and_dropping_alpha", "--focus", "pointwise", *FUZZ)
    titles = [found["title"] for found in outcome.json["findings"]]
    assert [x for x in titles if "overwritten" in x] == [
        "an earlier result is overwritten by a later call with any operator"
    ]
    assert "sub gives a wrong value" in titles
    assert [case["verdict"] for case in outcome.json["cases"]].count("agree") > 5
    assert outcome.json["stats"]["programs"] == 40


@pytest.mark.slow
def test_the_issue_runs_as_pasted_with_a_split(young, environment, tmp_path):
    outcome = young("fuzz", "patchy", "--split", "--focus", "pointwise", *FUZZ)
    found = next(found for found in outcome.json["findings"] if found["fails"])
    issue = Path(found["repro"]).with_name("issue.md").read_text()
    (tmp_path / "pasted.py").write_text(re.search("```python\n(.*?)```", issue, re.S)[1])
    printed = [
        subprocess.check_output(
            [sys.executable, tmp_path / "pasted.py"],
            env={**environment, "PYTHONPATH": str(HERE), "TORCH_COMPILE_DISABLE": disabled},
        )
        for disabled in "01"
    ]
    assert printed[0] != printed[1]
