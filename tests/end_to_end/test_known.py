"""What `check` says about known bugs, and about the node that diverges."""

import json
import textwrap
from pathlib import Path

import pytest
from conftest import needs_live_bugs, version_of

HERE = str(Path(__file__).parent)
needs_neutralisers = pytest.mark.skipif(
    not (2, 10) <= version_of("torch") <= (2, 14), reason="its neutralisers fit torch 2.10 to 2.14"
)

SCRIPTS = {
    # A shipped bug, among things that have nothing to do with it.
    "shipped": """
        import collections, torch
        @torch.compile(backend="eager")
        def step(x):
            recent = collections.deque(maxlen=0)
            recent.append(1)
            return x.relu() * sorted([2, 1])[0] + len(recent)
        step(torch.ones(2))
    """,
    # All that the same bug needs, and a difference that comes from another.
    "lookalike": """
        import collections, torch
        @torch.compile(backend="eager")
        def step(x, a, b):
            recent = collections.deque(maxlen=2)
            recent.append(1)
            max(a, b).add_(10)
            return x + len(recent) + b
        step(torch.ones(2), torch.tensor(1.0), torch.tensor(2.0))
    """,
    "writer": """
        import collections, torch
        file = open("history.txt", "w")
        file.write("kept")
        file.close()
        @torch.compile(backend="eager")
        def step(x):
            recent = collections.deque(maxlen=0)
            recent.append(1)
            return x.relu() + len(recent)
        step(torch.ones(2))
    """,
    "other_words": """
        import torch
        @torch.compile(backend="eager", dynamic=True)
        def step(x, numbers):
            numbers.__delitem__(0)
            return x + 1, f"{numbers}"
        step(torch.ones(2), [4, 2])
    """,
    "behind_known": """
        import collections, faults, torch
        @torch.compile(backend=faults.adds_into_subtracts)
        def step(x):
            recent = collections.deque(maxlen=0)
            recent.append(1)
            return x * len(recent), x + 3
        step(torch.ones(2))
    """,
    "after_accepted": """
        import torch
        a, b = torch.tensor(1.0), torch.tensor(2.0)
        torch.compile(lambda a, b: max(a, b).add_(10), backend="eager")(a, b)
        torch.compile(lambda x: x + 1, backend=lambda graph, _: lambda x: (x,))(a)
    """,
    # Under the eager backend, a third oracle fires before the call that differs.
    "obstacle": """
        # branchsmith: breaks are marked
        import torch
        class Doubling(torch.overrides.TorchFunctionMode):
            def __torch_function__(self, func, types, args=(), kwargs=None):
                out = func(*args, **(kwargs or {}))  # may break
                return out * 2 if func is torch.neg else out
        step = torch.compile(lambda x: torch.neg(x), backend=lambda graph, _: graph.forward)
        with Doubling():
            step(torch.zeros(2))
            step(torch.ones(2))
    """,
    "second_graph": """
        import faults, torch
        @torch.compile(backend=faults.adds_into_subtracts)
        def step(x):
            x = x.cos()
            torch._dynamo.graph_break()
            for _ in range(6):
                x = x.sin() * 2
            return (x + 3).tanh().exp()
        step(torch.ones(2))
    """,
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("known")
    for name, source in SCRIPTS.items():
        (folder / f"{name}.py").write_text(textwrap.dedent(source).lstrip())
    return folder


@pytest.fixture(scope="module")
def outcome(run, folder):
    (folder / "known.toml").write_text('accept = ["builtin_max_of_tensors_identity", "gone"]')
    (folder / "pyproject.toml").write_text('[tool.branchsmith]\nknown = "known.toml"')
    return run("check", ".", "--json", "-j1", cwd=folder, PYTHONPATH=HERE)


@needs_live_bugs
def test_known_bug_still_fails_with_its_link(outcome):
    (finding,) = outcome.case("shipped")["findings"]
    assert (finding["known"], finding["fails"], outcome.status) == (True, True, 1)
    assert finding["known_as"]["name"] == "builtin_deque_maxlen_zero"
    # In older ones its neutraliser fits and fails, which must not keep it from being recognised.
    assert finding["known_as"]["certain"] or version_of("torch") < (2, 10)
    assert finding["known_as"]["link"] in outcome.stderr


def test_other_bug_is_not_taken_for_it_and_passes_if_accepted(outcome):
    findings = outcome.case("lookalike")["findings"]
    assert {(f["known_as"]["name"], f["fails"]) for f in findings} == {
        ("builtin_max_of_tensors_identity", False)
    }


def test_accepted_bug_does_not_hide_a_later_one(outcome):
    findings = outcome.case("after_accepted")["findings"]
    assert {(f["call"], f["fails"]) for f in findings} == {(1, False), (2, True)}


@needs_neutralisers
def test_script_that_writes_files_is_recognised_without_being_cut_about(outcome, folder):
    (finding,) = outcome.case("writer")["findings"]
    assert finding["known_as"]["name"] == "builtin_deque_maxlen_zero"
    assert (folder / "history.txt").read_text() == "kept"


@needs_neutralisers
def test_bug_is_recognised_in_words_that_its_signature_lacks(outcome):
    (finding,) = outcome.case("other_words")["findings"]
    assert finding["known_as"]["name"] == "builtin_fstring_misses_change"


@needs_neutralisers
def test_fault_behind_a_known_bug_in_the_same_call_is_reported_too(outcome):
    case = outcome.case("behind_known")
    found = {(f["stage"], f["known"]) for f in case["findings"]}
    assert found == {("capture", True), ("backend", False)}, json.dumps(case, indent=1)


OWN_LIST = """
[bugs.halved]
title = "results are halved"
stage = "backend"
backend = "mine:backend"
[[bugs.halved.neutraliser]]
function = "mine:spoil"
old = "x / 2"
new = "x"
"""
OWN_BACKEND = """
def spoil(x):
    return x / 2 if x.dim() == 1 else x + 1
def backend(graph, inputs):
    return lambda *given: [spoil(x) for x in graph(*given)]
"""


def check_with_own_list(run, folder, known, backend=OWN_BACKEND, **shapes):
    """Checks one script for each keyword, which negates a tensor of that shape."""
    (folder / "known.toml").write_text(known)
    (folder / "mine.py").write_text(backend)
    for name, shape in shapes.items():
        script = f"import torch\ntorch.compile(torch.neg)(torch.ones({shape}))"
        (folder / f"{name}.py").write_text(script)
    options = "--backend", "mine:backend", "--known", "known.toml", "--json"
    return run("check", *(f"{name}.py" for name in shapes), *options, cwd=folder)


def test_own_neutraliser_accepts_its_bug_and_not_a_twin(run, tmp_path):
    outcome = check_with_own_list(run, tmp_path, OWN_LIST, halved="2", twin="2, 2")
    assert [x["fails"] for x in outcome.case("halved")["findings"]] == [False]
    assert [x["fails"] for x in outcome.case("twin")["findings"]] == [True]


CRASH_BEFORE_IT = """
[bugs.crash]
title = "it crashes"
stage = "backend"
backend = "mine:backend"
[[bugs.crash.neutraliser]]
function = "mine:backend"
old = "raise KeyError"
new = "pass"
"""


@pytest.mark.slow
def test_a_crash_is_known_though_another_known_bug_lies_behind_it(run, tmp_path):
    crashing = OWN_BACKEND.replace("    return lambda", "    raise KeyError\n    return lambda")
    outcome = check_with_own_list(run, tmp_path, OWN_LIST + CRASH_BEFORE_IT, crashing, both="2")
    findings = outcome.json["findings"]
    assert {finding["known_as"]["name"] for finding in findings} == {"crash", "halved"}


def test_neutraliser_that_reads_a_missing_name_does_not_fit(run, tmp_path):
    known = OWN_LIST.replace('new = "x"', 'new = "renamed(x)"')
    outcome = check_with_own_list(run, tmp_path, known, halved="2")
    assert "does not fit" in outcome.stderr and "has no renamed" in outcome.stderr


LEAVES_ALL_TO_EAGER = """
[bugs.hides]
title = "anything at all"
stage = "capture"
[[bugs.hides.neutraliser]]
function = "torch._dynamo.symbolic_convert:InstructionTranslator.RETURN_VALUE"
new = "unimplemented(gb_type='planted', context='', explanation='', hints=[])"
"""


@pytest.mark.skipif(version_of("torch") != (2, 14), reason="the neutraliser is written for 2.14")
def test_neutraliser_that_only_hides_a_bug_does_not_keep_it_from_being_known(run, folder, tmp_path):
    (tmp_path / "known.toml").write_text(LEAVES_ALL_TO_EAGER)
    outcome = run("check", folder / "other_words.py", "--known", tmp_path / "known.toml", "--json")
    assert "does not fit" not in outcome.stderr
    (finding,) = outcome.json["findings"]
    assert finding["known_as"]["name"] == "builtin_fstring_misses_change"


@pytest.mark.skipif(version_of("torch") < (2, 11), reason="older ones do not have the bug")
def test_error_of_the_cpp_compiler_is_the_root_cause(run):
    outcome = run("check", Path(HERE, "../../corpus/bugs/bool_sum_cpp_error.py"), "--json")
    (finding,) = outcome.json["findings"]
    assert "C++ compile error" in finding["compiled"]
    assert "Vec" in finding["root_cause"]
    assert "Command" not in finding["root_cause"]


EDITED_IN_MEMORY = """
import torch._inductor.decomposition as table
def addmm(self, mat1, mat2, beta=1, alpha=1):
    return self + mat1 @ mat2
import inspect
inspect.unwrap(table.addmm).__code__ = addmm.__code__.replace(
    co_filename=table.__file__, co_firstlineno=inspect.unwrap(table.addmm).__code__.co_firstlineno
)
"""


@needs_live_bugs
def test_fault_in_a_function_that_a_neutraliser_makes_anew_is_not_that_bug(run, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(EDITED_IN_MEMORY)
    (tmp_path / "affine.py").write_text(
        "import torch\nx = torch.ones(2, 2)\naffine = lambda x: torch.addmm(x, x, x, beta=2)\n"
        "torch.compile(affine, backend='aot_eager_decomp_partition')(x)"
    )
    outcome = run("check", "affine.py", "--json", cwd=tmp_path, PYTHONPATH=str(tmp_path))
    assert [found["known"] for found in outcome.json["findings"]] == [False]


def test_acceptance_that_is_not_needed_is_named(outcome):
    assert "'gone' is accepted but did not show" in outcome.stderr


@needs_live_bugs
def test_backend_is_not_blamed_when_the_rung_without_it_stops_earlier(outcome):
    (finding,) = outcome.case("obstacle")["findings"]
    assert (finding["call"], finding["stage"]) == (2, "capture")


def test_node_is_found_in_a_later_graph(outcome):
    (finding,) = outcome.case("second_graph")["findings"]
    diverges = finding["diverges"]
    assert (diverges["graph"], diverges["operator"], diverges["exact"]) == (2, "add", True)
    assert diverges["source"] == "return (x + 3).tanh().exp()"
    assert not finding["known"]


@needs_live_bugs
def test_node_is_found_in_capture(outcome):
    (finding,) = outcome.case("shipped")["findings"]
    assert (finding["stage"], finding["diverges"]["operator"]) == ("capture", "add")


@pytest.mark.skipif(version_of("torch") != (2, 14), reason="neutralisers are written for 2.14")
def test_other_forms_of_a_shipped_bug_are_recognised_by_experiment(run):
    scripts = sorted(Path(HERE, "other_forms").glob("*.py"))
    findings = run("check", *scripts, "--json").json["findings"]
    assert all(each["known_as"] and each["known_as"]["certain"] for each in findings)
    # Another known bug may lie behind a script's own.
    found = {(Path(each["path"]).name, each["known_as"]["name"]) for each in findings}
    assert found >= {(script.name, script.name.partition(".")[0]) for script in scripts}
