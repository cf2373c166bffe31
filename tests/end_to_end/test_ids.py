"""An id that a project accepts holds wherever the project lies and however `check` is called."""

WRONG = """import torch
torch.compile(lambda x: x + 1, backend=lambda *_: lambda x: (x,))(torch.ones(2))
"""


def checkout(root):
    for folder in (".git", "a", "b"):
        (root / folder).mkdir(parents=True)
    for folder in "ab":
        (root / folder / "train.py").write_text(WRONG)
    return root


def test_accepted_id_holds_in_another_checkout_and_only_for_its_script(run, tmp_path):
    mine, yours = checkout(tmp_path / "mine"), checkout(tmp_path / "yours")
    (found,) = run("check", "./train.py", "--json", cwd=mine / "a").json["findings"]
    (yours / "known.toml").write_text(f'accept = ["{found["id"]}"]\n')
    arguments = ("../a", "train.py", "--known", "../known.toml", "--json", "-j1")
    same, other = run("check", *arguments, cwd=yours / "b").json["findings"]
    assert (same["id"], same["fails"]) == (found["id"], False)
    assert other["id"] != found["id"]
    assert other["fails"]
