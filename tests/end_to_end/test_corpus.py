"""Every corpus script gets the verdict that the corpus gives for this torch."""

import ast
import collections
import runpy
from pathlib import Path

import pytest

try:
    import tomllib
except ImportError:  # Before Python 3.11, pytest brings it.
    import tomli as tomllib

CORPUS = Path(__file__).parents[2] / "corpus"
EXPECTED = tomllib.loads((CORPUS / "known.toml").read_text())
read_bug = runpy.run_path(str(CORPUS.parent / "ci/bugs_page.py"))["read"]
BUGS = {path.stem: read_bug(path) for path in CORPUS.glob("bugs/*.py")}
NAMED_BY_FLAG = ("thunder", "inductor-triton")
REASONS = {
    "bf16_intermediate_kept_wide": "rounding",
    "cancelling_sum_order": "rounding",
    "floor_amplifies_half_rounding": "rounding",
    "duplicate_index_write_order": "undefined",
    "empty_is_uninitialised": "undefined",
    "overlapping_inplace_write": "undefined",
    "rng_stream_differs": "random",
    "size_one_dim_stride": "layout",
    "backend_counts_on_its_owner": None,  # None where no difference is left to explain
    "rounded_elapsed_time": None,
    "set_of_modules_order": "set-order",
    "aliased_parameters": "aliased-parameters",
    "error_type_wrapped": "wrapped-error",
    "hook_added_late": "late-hook",
    "is_compiling": "is-compiling",
    "lru_cache_ignored": "lru-cache",
    "weakref_after_del": "object-lifetime",
}
# A bug's script, and another bug whose signature fits it too, so that only an experiment tells.
OVERLAPS = {
    ("argmax_lanes_counted_as_neighbours", "argmin_after_transpose_physical_index"),
    ("argmin_after_transpose_physical_index", "argmax_lanes_counted_as_neighbours"),
    ("bool_accumulation_cpp_error", "bool_sum_cpp_error"),
    ("bool_tile_store_overruns", "byte_minimum_sees_padding_zero"),
    ("builtin_fstring_misses_change", "builtin_recursive_list_text"),
    ("builtin_max_of_symbolic_float_type", "builtin_max_of_tensors_identity"),
    ("builtin_random_number_promotes", "builtin_random_seed_first_call"),
    ("builtin_random_sample_frozen", "builtin_random_seed_first_call"),
    ("byte_minimum_sees_padding_zero", "argmax_lanes_counted_as_neighbours"),
    ("cat_of_split_returns_input", "neutral_arithmetic_returns_input"),
    ("cat_of_split_returns_input", "split_of_cat_returns_inputs"),
    ("clone_of_aliased_input_is_the_input", "neutral_arithmetic_returns_input"),
    ("clone_of_stack_aliases_input", "neutral_arithmetic_returns_input"),
    ("effect_class_dict_misses_assignment", "effect_new_attribute_comes_first"),
    ("effect_partial_attribute_unseen", "builtin_setattr_returns_value"),
    ("export_linspace_tracks_gradient", "builtin_max_of_tensors_identity"),
    ("freezing_cast_returns_input", "neutral_arithmetic_returns_input"),
    ("guard_attribute_order", "guard_instance_dict_keys"),
    ("guard_attribute_set_and_deleted", "builtin_vars_of_namespace_empty"),
    ("guard_attribute_set_and_deleted", "guard_instance_dict_keys"),
    ("guard_dict_order_through_iteration", "guard_list_args_become_aliased"),
    ("guard_instance_dict_keys", "builtin_setattr_returns_value"),
    ("guard_method_of_new_object_replaced", "guard_method_replaced"),
    ("guard_method_replaced", "guard_method_of_new_object_replaced"),
    ("guard_random_instance_sample_stale", "guard_random_instance_stale"),
    ("guard_sign_of_zero", "builtin_symbolic_float_loses_sign"),
    ("hop_while_loop_no_iteration_gradient", "hop_while_loop_closure_gradient"),
    ("index_add_accepts_negative_index", "index_add_broadcasts_source"),
    ("index_add_broadcasts_source", "index_add_accepts_negative_index"),
    ("max_pool3d_eager_index_lacks_depth", "max_pool_index_in_padding"),
    ("resume_comprehension_after_handler", "resume_comprehension_in_handler"),
    ("resume_comprehension_in_handler", "resume_comprehension_after_handler"),
    ("resume_dict_view_across_break", "effect_written_dict_stored_as_copy"),
    ("resume_grad_manager_entered_early", "state_no_grad_leaks_on_error"),
    ("resume_locals_shows_internals", "resume_locals_loses_dead_variable"),
    ("returned_diagonal_is_a_copy", "neutral_arithmetic_returns_input"),
    ("split_cat_pass_drops_parts", "split_cat_pass_misplaces_last_part"),
    ("split_cat_pass_returns_view", "cat_of_split_returns_input"),
    ("split_cat_pass_returns_view", "neutral_arithmetic_returns_input"),
    ("split_cat_pass_returns_view", "split_of_cat_returns_inputs"),
    ("split_of_cat_returns_inputs", "cat_of_split_returns_input"),
    ("subclass_lost_inside_wrapper", "builtin_setattr_returns_value"),
    ("unbind_stack_pass_ignores_order", "unbind_stack_pass_scrambles_dimensions"),
    ("unbind_stack_pass_scrambles_dimensions", "unbind_stack_pass_ignores_order"),
    ("unfold_of_written_unfold_is_a_copy", "neutral_arithmetic_returns_input"),
}


HARMLESS = sorted(path.stem for path in CORPUS.glob("[bd][eo]*/*.py"))
# Each of Inductor's takes ten seconds, so the fast tier has one in four.
OF_INDUCTOR = sorted(name for name, bug in BUGS.items() if bug.get("backend") == "inductor")
SLOW = sorted(set(OF_INDUCTOR) - set(OF_INDUCTOR[::4]))
FAST = sorted(BUGS.keys() - SLOW)


@pytest.fixture(scope="module")
def fast(run):
    return run("check", "--corpus", *FAST, *HARMLESS, "--json")


@pytest.fixture(scope="module")
def slow(run):
    return run("check", "--corpus", *SLOW, "--json")


@pytest.fixture
def outcome(request):
    return request.getfixturevalue("slow" if request.node.get_closest_marker("slow") else "fast")


@pytest.mark.parametrize("name", [*FAST, *(pytest.param(x, marks=pytest.mark.slow) for x in SLOW)])
def test_bug(outcome, name):
    version = ".".join(outcome.json["environment"]["torch"].split(".")[:2])
    if version not in EXPECTED["versions"]:
        pytest.skip(f"the corpus has no verdicts for torch {version}")
    if f"/{name}.py needs another torch" in outcome.stderr:
        assert version != "2.14"
        pytest.skip(f"torch {version} cannot run the script")
    case = outcome.case(name)
    bug = BUGS[name]
    is_live = version in bug["versions"] and bug.get("backend") not in NAMED_BY_FLAG
    python = outcome.json["environment"]["python"][:4]
    has_python = bug.get("oldest_python", python) <= python <= bug.get("newest_python", python)
    has_isa = bug.get("vector_isa", "") in outcome.json["environment"].get("vector_isa", "")
    if not has_python or not has_isa:
        assert not any("fixed" in note for note in case["notes"])
        return
    assert case["verdict"] == ("differ" if is_live else "agree"), case["text"]
    assert not any("reproducer" in finding["remark"] for finding in case["findings"])
    if is_live and version == "2.14":
        assert case["findings"][0]["severity"] == bug["severity"]
    is_unreported = bug["severity"] == "high" and "link" not in bug
    if is_live and is_unreported and bug["versions"][-1] == EXPECTED["versions"][-1]:
        issue = Path(case["findings"][0]["repro"]).with_name("issue.md").read_text()
        assert "runs one function eagerly and then compiled, and fails on the difference" in issue
    if is_live and "guard" in name:
        assert [finding["oracle"] for finding in case["findings"]] == ["guards"]


@pytest.mark.parametrize("name", HARMLESS)
def test_harmless_difference(outcome, name):
    case = outcome.case(name)
    assert case["verdict"] == "agree", case["text"]
    if REASONS[name] is None:
        assert case["explained"] == []
        return
    if REASONS[name] == "set-order" and not case["explained"]:
        return  # The sides can have one order by chance.
    (why,) = case["explained"]
    assert REASONS[name] in (why["reason"], why["rule"])


in_both_tiers = pytest.mark.parametrize("_", ["fast", pytest.param("slow", marks=pytest.mark.slow)])


@in_both_tiers
def test_each_signature_fits_its_own_bug_and_others_only_as_listed(outcome, _):
    if not outcome.json["environment"]["torch"].startswith("2.14."):
        pytest.skip("the signatures describe the symptoms on torch 2.14")
    fits = [(Path(found["path"]).stem, found["could_be"]) for found in outcome.json["findings"]]
    assert fits
    assert [(script, names) for script, names in fits if script not in names] == []
    overlaps = {(script, name) for script, names in fits for name in names if name != script}
    shown = {script for script, _ in fits}
    assert overlaps == {pair for pair in OVERLAPS if pair[0] in shown}


@in_both_tiers
def test_expected_findings_pass(outcome, _):
    assert outcome.status == 0


def test_neutralisers_of_one_function_do_not_share_a_variable():
    owners = collections.defaultdict(set)
    for name, bug in (EXPECTED["bugs"] | BUGS).items():
        for patch in bug.get("neutraliser", ()):
            statements = ast.parse(patch["new"]).body if patch.keys() == {"function", "new"} else []
            for statement in statements:
                targets = [getattr(x, "id", "") for x in getattr(statement, "targets", ())]
                for variable in filter(None, [*targets, getattr(statement, "name", "")]):
                    owners[patch["function"], variable].add(name)
    assert owners
    assert {key: names for key, names in owners.items() if len(names) > 1} == {}


def test_name_that_the_corpus_lacks_is_refused(run):
    outcome = run("check", "--corpus", "no_such_bug")
    assert (outcome.status, "no script no_such_bug" in outcome.stderr) == (2, True)


@pytest.mark.slow
@pytest.mark.parametrize("backend", NAMED_BY_FLAG)
def test_bugs_of_a_backend_that_only_the_flag_names(run, backend):
    bugs = {name: bug for name, bug in BUGS.items() if bug.get("backend") == backend}
    scripts = [CORPUS / f"bugs/{name}.py" for name in bugs]
    outcome = run("check", *scripts, "--backend", backend, "--json")
    assert {name: outcome.case(name)["verdict"] for name in bugs} == dict.fromkeys(bugs, "differ")


@pytest.mark.slow
def test_faulty_backend_fails_even_where_a_bug_is_expected(run):
    here = str(Path(__file__).parent)
    outcome = run("check", "--corpus", "--backend", "faults:refuses", "--json", PYTHONPATH=here)
    assert outcome.status == 1
    assert outcome.case("outer_mode_applied_twice")["findings"][0]["fails"]
