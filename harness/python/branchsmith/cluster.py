"""The Dask client behind `--scheduler`. harness/cli/cluster_command.cc is on descriptor 3.

It runs as a script, so its task is sent to the workers whole.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

Record = dict[str, Any]

_DRIVER = 3
_CONNECT_TIMEOUT_SECONDS = 30

# The kernel ends the run when its Dask worker is killed.
_LAUNCHER = """
import ctypes, importlib.util, os, signal, sys
ctypes.CDLL(None).prctl(1, signal.SIGTERM)
package = importlib.util.find_spec("branchsmith")
if package is None or package.origin is None:
    sys.exit(f"branchsmith is not installed for {sys.executable}")
program = os.path.join(os.path.dirname(package.origin), "bin", "branchsmith")
os.execv(program, [program, *sys.argv[1:], "--python", sys.executable])
"""


def run_shard(order: Record, stored: bytes, stop: Any) -> tuple[bytes, str]:
    """On a worker. Returns the shard's file, and why the run failed if it did."""
    with tempfile.TemporaryDirectory() as out:
        file, known = Path(out, "campaign", Path(order["file"]).name), Path(out, "known.toml")
        file.parent.mkdir()
        file.write_bytes(stored)
        known.write_text(order["known"], encoding="utf-8")
        Path(out, "pyproject.toml").write_text(order["settings"], encoding="utf-8")
        command = [sys.executable, "-c", _LAUNCHER, *order["arguments"], "--json"]
        command += ["--out", out, "--known", str(known), "--settings", f"{out}/pyproject.toml"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
            while run.returncode is None:
                try:
                    results, log = run.communicate(timeout=1)
                except subprocess.TimeoutExpired:
                    if stop.is_set():
                        run.terminate()
        last_line = log.decode(errors="replace").strip().rpartition("\n")[2]
        has_failed = not results and not stop.is_set()
        return file.read_bytes(), (last_line or f"status {run.returncode}") if has_failed else ""


def send(message: Record) -> None:
    os.write(_DRIVER, json.dumps(message).encode() + b"\n")


def submit(client: Any, order: Record, stop: Any) -> Any:
    file = Path(order["file"])

    def deliver(future: Any) -> None:
        try:
            stored, failure = future.result()
            file.write_bytes(stored)
        except BaseException as error:
            failure = f"{type(error).__name__}: {error}"
        send({"shard": order["shard"], **({"failure": failure} if failure else {})})

    future = client.submit(run_shard, order, file.read_bytes(), stop, pure=False)
    future.add_done_callback(deliver)
    return future


def main(address: str) -> None:
    try:
        import distributed
    except ImportError:
        send({"error": f"--scheduler needs Dask; run: {sys.executable} -m pip install distributed"})
        return
    try:
        client = distributed.Client(address, timeout=_CONNECT_TIMEOUT_SECONDS)
        client.wait_for_workers(1, timeout=_CONNECT_TIMEOUT_SECONDS)
    except (OSError, ValueError, TimeoutError) as error:
        send({"error": f"no Dask workers at {address}: {error}"})
        return
    with client, open(_DRIVER, encoding="utf-8", closefd=False) as driver:
        send({"threads": sum(client.nthreads().values())})
        # A task is cancelled when its future goes.
        futures = {}
        stop = distributed.Event(client=client)
        for order in map(json.loads, driver):
            if "stop" in order:
                stop.set()
            else:
                futures[order["shard"]] = submit(client, order, stop)


if __name__ == "__main__":
    main(sys.argv[1])
