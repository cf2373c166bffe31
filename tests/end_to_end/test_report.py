"""`report`, as headless Chromium shows it."""

import html
import json
import re
import shutil
import sqlite3
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
MARKUP = "</li></script><img src=x onerror=document.title='owned'>"

SCRIPT = f"""
import torch
@torch.compile
def step(x, label):
    x = x * 2
    if x.sum() > 0:
        x = x + 1
    return x
step(torch.ones(2), {MARKUP!r})
"""

# Acts as a reader would, and leaves what it saw in the page.
READER = """
<script>
const table = document.querySelectorAll("table.findings")[1];
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const shown = () =>
  [...table.tBodies].filter((each) => each.offsetHeight).map((each) => each.dataset.oracle);
const seen = {images: all("img").length, title: document.title};
const heading = table.tHead.rows[0].cells[3];
heading.click(); seen.ascending = shown();
heading.click(); seen.descending = shown();
const set = (control, value) => {
  control.value = value;
  control.dispatchEvent(new Event("input", {bubbles: true}));
};
const [search, , , oracle] = table.previousElementSibling.children;
set(oracle, "errors"); seen.byOracle = shown();
set(oracle, ""); set(search, "ONERROR"); seen.byText = shown();
const finding = [...table.tBodies].find((each) => !each.hidden);
seen.code = all("ol.code li", finding).map((line) => line.textContent).join("\\n") + "\\n";
seen.keywords = all(".keyword", finding).map((word) => word.textContent);
seen.sides = all(".sides pre", finding).map((side) => side.getBoundingClientRect().toJSON());
seen.frames = all("svg.frames text", finding).map((label) => label.textContent);
seen.curves = all("figure .curve").map((curve) => curve.getBBox().height);
finding.rows[0].click(); seen.closed = finding.rows[1].offsetHeight;
seen.requests = performance.getEntriesByType("resource").length;
document.body.textContent = "SEEN" + JSON.stringify(seen) + "SEEN";
</script>
"""


@pytest.fixture(scope="module")
def seen(run, tmp_path_factory):
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("there is no Chromium")
    folder = tmp_path_factory.mktemp("report")
    (folder / "value.py").write_text(SCRIPT)
    (folder / "error.py").write_text(
        "import torch\ntorch.compile(lambda x: x + True)(torch.ones(2))"
    )
    run(
        "check",
        ".",
        "--backend",
        "faults:adds_into_subtracts",
        "-j1",
        cwd=folder,
        PYTHONPATH=str(HERE),
    )
    (folder / "branchsmith-out" / "campaign").mkdir()
    with sqlite3.connect(folder / "branchsmith-out" / "campaign" / "a.sqlite") as shard:
        shard.executescript((HERE / "stored" / "campaign_format_1.sql").read_text())
    assert run("report", "branchsmith-out", cwd=folder).status == 0
    page = folder / "alone.html"
    page.write_text((folder / "branchsmith-out" / "report.html").read_text() + READER)
    offline = ("--host-resolver-rules=MAP * ~NOTFOUND", "--disable-background-networking")
    options = ("--headless", "--no-sandbox", f"--user-data-dir={folder / 'profile'}", *offline)
    dumped = subprocess.run(
        [chromium, *options, "--window-size=1200,900", "--dump-dom", page.as_uri()],
        capture_output=True,
        text=True,
        timeout=120,
    )
    return json.loads(html.unescape(re.search("<body>SEEN(.*)SEEN", dumped.stdout)[1]))


def test_text_from_a_program_stays_text_and_nothing_is_fetched(seen):
    assert (seen["images"], seen["title"], seen["requests"]) == (0, "branchsmith report", 0)
    assert seen["code"] == SCRIPT


def test_findings_sort_filter_and_fold(seen):
    assert (seen["ascending"], seen["descending"]) == (["errors", "outputs"], ["outputs", "errors"])
    assert (seen["byOracle"], seen["byText"], seen["closed"]) == (["errors"], ["outputs"], 0)


def test_finding_has_highlighted_code_both_results_and_its_frames(seen):
    assert seen["keywords"] == ["import", "def", "if", "return"]
    eager, compiled = seen["sides"]
    assert eager["top"] == compiled["top"]
    assert eager["right"] < compiled["left"]
    assert {"resume step", "graph 2, which diverges"} <= set(seen["frames"])
    assert any(label.startswith("graph break: ") for label in seen["frames"])


def test_campaign_has_both_plots(seen):
    assert [height > 0 for height in seen["curves"]] == [True, True]


def test_folder_without_results_is_one_line(run, tmp_path):
    outcome = run("report", tmp_path)
    assert (outcome.status, outcome.stderr.count("\n")) == (2, 1)
