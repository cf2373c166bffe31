"""Scripts as people have them give the finding of the clean one, or a message with the cause."""

import shutil
from pathlib import Path

import pytest
from nbformat import v4

STEP = "import faults, torch\nstep = torch.compile(lambda x: x * 2, backend=faults.off_by_one)\n"
CALL = "step(torch.ones(2))\n"
LIBRARY = "site-packages/fast.py"


def notebook(*cells, language="python"):
    cells = [(v4.new_markdown_cell if x.startswith("## ") else v4.new_code_cell)(x) for x in cells]
    metadata = {"kernelspec": {"name": language, "display_name": language, "language": language}}
    return v4.writes(v4.new_notebook(cells=cells, metadata=metadata))


WRONG = {
    "argparse_.py": f"""{STEP}import argparse
assert __file__.endswith(".py")
parser = argparse.ArgumentParser()
parser.add_argument("--size", type=int, required=True)
step(torch.ones(parser.parse_args().size))
""",
    "reads_stdin.py": f"{STEP}step(torch.ones(int(input())))\n",
    "changes_folder.py": f"import os\nos.chdir('/')\n{STEP}{CALL}",
    "thread.py": f"""{STEP}import threading
threading.Thread(target=step, args=[torch.ones(2)]).start()
""",
    "data_loader.py": f"""{STEP}
if __name__ == "__main__":
    for batch in torch.utils.data.DataLoader(torch.ones(4), batch_size=2, num_workers=1):
        step(batch)
""",
    "imports_compile.py": "from torch import compile\n" + STEP.replace("torch.c", "c") + CALL,
    "uses_library.py": f"import torch\nfrom fast import step\n{CALL}",
    "floods.py": f"""{STEP}import os, sys
for _ in range(200):
    print("x" * 2**20), os.write(2, b"\\xff" * 2**20)
assert os.fstat(2).st_size == 0
{CALL}""",
    "runs_a_script.ipynb": notebook(
        "pip install torch",
        "if 'colab' in str(get_ipython()):\n    get_ipython().system('pip install ' + name)",
        "assert '__file__' not in globals()\n%cd -q .\n%run -i argparse_.py --size 2",
    ),
    "calls_what_it_ran.ipynb": notebook("%run helper.py", f"{STEP}step(torch.ones(size()))"),
    "awaits.ipynb": notebook(
        f"{STEP}import asyncio\ntask = asyncio.create_task(asyncio.sleep(0, 2))",
        "async def sizes():\n    yield await task",
        "async with asyncio.Lock():\n    async for size in sizes():\n        x = torch.ones(size)",
        "await asyncio.sleep(0, x)",
        "step(_)",
    ),
    "reads_results.ipynb": notebook(
        f"{STEP}assert _ == ''",
        "## Neither this cell nor the next is counted",
        "",
        "é = 1; (é +\n  1)  # the result",
        "%time 3",
        "%%time\n4, 5",
        *("6;", "None", "%timeit 7", "8\n!ls", "%%capture\n9", "%%writefile ten.txt\n10"),
        "assert (_, __, ___, _3) == ((4, 5), 3, 2, 3) and Out == {2: 2, 3: 3, 4: (4, 5)}",
        "for _ in range(3):\n    pass",
        "13",
        "assert _13 == 13\nstep(torch.ones(_))",
    ),
    "模型 тест.ipynb": "\ufeff"
    + notebook(
        "## A title",
        "%matplotlib inline\n!pip install torch",
        f"from __future__ import annotations\n{STEP}",
        "%%writefile size.txt\n2",
        "%env SCALE=1\nsize = %time int(open('size.txt').read())\nif size:\n    !ls\ndisplay(size)",
        "%%time\n%timeit -n 10 -r1 step(torch.ones(size) * int(os.environ['SCALE']))",
    ).replace("\n", "\r\n"),
}
REFUSED = {
    "cut_off.ipynb": (notebook(CALL)[:50], "it is not a notebook"),
    "other_language.ipynb": (notebook(CALL, language="R"), "the notebook is in R"),
    "uses_shell.ipynb": (notebook("files = !ls"), "uses the result of !ls"),
    "failing_cell.ipynb": (notebook("x = 0", "## Text", "1 / x"), "in cell 3: ZeroDivisionError"),
    "runs_a_notebook.ipynb": (notebook(STEP, "%run other.ipynb"), "`%run other.ipynb`"),
    "awaits_a_number.ipynb": (notebook("x = 0", "await x"), "in cell 2: TypeError"),
    "awaits_in_a_script.py": ("import asyncio\nawait asyncio.sleep(0)", "SyntaxError"),
    "wide.py": (CALL.encode("utf-16"), "save the script as UTF-8"),
    "windows.py": ("x = 1\ny = 2\nname = 'é'".encode("cp1252"), "windows.py:3: SyntaxError"),
    "terminated.py": (
        "import os, torch\ntorch.compile(torch.sin, backend=lambda *_: os.kill(os.getpid(), 15))"
        "(torch.ones(2))",
        "is killed",
    ),
    # Its threads run in another order in every run but the first.
    "races.py": (
        """import os, threading, torch
step, x = torch.compile(lambda x: x * 2, backend="eager"), [torch.ones(2), torch.zeros(2)]
order = [1, 0] if os.path.exists("ran") else os.mkdir("ran") or [0, 1]
thread = threading.Thread(target=step, args=[x[order[0]]])
thread.start(), thread.join()
assert step(x[order[1]])[0] == 2 - 2 * order[1]
""",
        "several threads",
    ),
    "thread_and_refusal.py": (
        """import threading, torch
step = torch.compile(lambda x: print() or x * 2, backend="eager", fullgraph=True)
thread = threading.Thread(target=torch.compile(torch.sin, backend="eager"), args=[torch.ones(2)])
thread.start(), thread.join()
step(torch.ones(2))
""",
        "the script asked torch to refuse this",
    ),
    "too_large.py": ("#" * (8 * 2**20 + 1), "larger than the limit of 8 MiB"),
    "too_deep.py": ("(" * 300 + ")" * 300, "too many nested parentheses"),
    "too_hungry.py": ("import time\nx = b'x' * 2**31\ntime.sleep(60)", "more than 2 GiB of memory"),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("проект")
    (folder / LIBRARY).parent.mkdir()
    shutil.copy(Path(__file__).with_name("faults.py"), folder)
    others = {LIBRARY: STEP, "input.txt": "2\n", "helper.py": "size = lambda: len(__file__[:2])"}
    for name, source in {**WRONG, **{k: v[0] for k, v in REFUSED.items()}, **others}.items():
        (folder / name).write_bytes(source if isinstance(source, bytes) else source.encode())
    return folder


@pytest.fixture(scope="module")
def outcome(run, folder):
    with open(folder / "input.txt") as stdin:
        return run(
            *("check", *(folder / name for name in [*WRONG, *REFUSED]), "--json", "--memory", "2"),
            *("--", "--size", "2"),
            stdin=stdin,
            PYTHONPATH=str((folder / LIBRARY).parent),
        )


@pytest.mark.parametrize("name", WRONG)
def test_same_finding_with_a_working_reproducer(outcome, name):
    case = outcome.case(Path(name).stem)
    assert case["verdict"] == "differ", case["text"]
    (found,) = case["findings"]
    assert (found["eager"], found["compiled"]) == ("float32(2,) [2, 2]", "float32(2,) [3, 3]")
    assert "reproducer" not in found["remark"]


@pytest.mark.parametrize("name", REFUSED)
def test_message_names_the_cause(outcome, name):
    case = outcome.case(Path(name).stem)
    assert case["verdict"] in ("invalid", "inconclusive")
    assert REFUSED[name][1] in case["why"]
    assert ("several threads" in case["why"]) == (name == "races.py")


def test_notebook_names_the_cell_and_what_was_not_run(outcome):
    case = outcome.case("模型 тест")
    assert case["notes"] == ["not run: %matplotlib, !pip, !ls"]
    (found,) = case["findings"]
    assert "cell 6" in found["remark"]
    program = Path(found["repro"]).with_name("program.py").read_text()
    assert program.splitlines()[found["line"] - 1].startswith("step(torch.ones(size)")
    assert "get_ipython()" not in program


def test_missing_input_is_named(run, folder):
    case = run("check", folder / "reads_stdin.py", "--json").case("reads_stdin")
    assert case["verdict"] == "invalid"
    assert "it reads stdin" in case["why"]
