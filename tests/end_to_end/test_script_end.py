"""What a run waits for when its script has ended."""

import threading
from concurrent.futures import ThreadPoolExecutor

from branchsmith.worker.runtime import script

SCRIPT = """\
import pathlib, time
from concurrent.futures import ThreadPoolExecutor
pool = ThreadPoolExecutor(1)
pool.submit(lambda: (time.sleep(0.1), pathlib.Path(__file__).with_name("done").touch()))
"""


def test_busy_threads_are_awaited_and_idle_ones_are_not(tmp_path, monkeypatch):
    (tmp_path / "script.py").write_text(SCRIPT)
    monkeypatch.setattr("sys.argv", [])
    with ThreadPoolExecutor(1) as idle:
        thread = idle.submit(threading.current_thread).result()
        joins = []
        with monkeypatch.context() as patch:
            patch.setattr(thread, "join", lambda timeout: joins.append(timeout))
            assert script.run(str(tmp_path / "script.py"), "", []) is None
    assert (tmp_path / "done").exists()
    assert sum(joins) < 1
